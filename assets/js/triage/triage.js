/** The triage of the report in the inputs, kept in line with them. It draws nothing. */

import { asksTheSame, hasOwnView, showing, triageRequestFor } from "../page/report.js";

const TYPING_PAUSE_MS = 500;

export function canBeShown({ message }) {
  return message !== null;
}

export class Triage {
  /** The request that is being answered, or `null` if the input is no report. */
  asked = null;
  /** The latest answer to `asked`, and never one to an earlier request. */
  answer = null;
  error = null;
  isBusy = false;
  isInstalling = false;
  #inputs;
  #session;
  #engines;
  #stream;
  #timer = null;
  #watchers = [];
  #leads = false; // The stepper is to go to the wrong step once that is known.

  constructor({ inputs, session, engines, stream }) {
    this.#inputs = inputs;
    this.#session = session;
    this.#engines = engines;
    this.#stream = stream;
    inputs.watch((value, cause) => this.#follow(value, cause));
    engines.watch(() => {
      const isThere = ({ engine }) => engines.status(engine)?.installed;
      if (!this.isBusy && this.answer?.needed.some(isThere)) this.again();
    });
  }

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** Ask again, and install the releases that are needed. */
  install() {
    this.#leads = true;
    this.#ask({ install: true });
  }

  /** Ask again, which also stops an install. */
  again() {
    this.#ask();
  }

  /** The user has begun to work with the stepper, so it stays where it is. */
  letBe() {
    this.#leads = false;
  }

  /** Put one of the answer's runs in the stepper, at its wrong step if it has one. */
  show({ settings, step, source }) {
    this.#leads = false;
    const at = step ?? undefined;
    if (!source) return this.#session.showRun(showing(this.#inputs.value, settings), at);
    // A reconstructed output takes the report's place, and going back returns to the report.
    this.#session.openResult({ source });
    this.#session.showRun(settings, at);
  }

  isShown({ settings, source }) {
    if (source) return false;
    const { value } = this.#inputs;
    const { report: _, ...wanted } = showing(value, settings);
    return Object.keys(wanted).every((key) => wanted[key] === value[key]);
  }

  #follow(value, cause) {
    const wanted = value.report && !value.raw ? triageRequestFor(value) : null;
    const isSame = wanted && this.asked ? asksTheSame(wanted, this.asked) : wanted === this.asked;
    if (cause === "load") this.#leads = false; // What is opened has a step of its own.
    if (isSame) return wanted && this.#announce();
    this.#leads = !this.#session.recognition.isAsLoaded;
    this.asked = wanted;
    this.answer = null;
    this.#ask({ pause: cause === "typing" ? TYPING_PAUSE_MS : 0 });
  }

  #ask({ install = false, pause = 0 } = {}) {
    this.#stream.stop();
    clearTimeout(this.#timer);
    if (this.isInstalling) this.#engines.refresh();
    Object.assign(this, { error: null, isBusy: Boolean(this.asked), isInstalling: install });
    const start = () =>
      this.#stream.start(
        { ...this.asked, install },
        (reply) => this.#take(reply),
        () => this.#end(),
      );
    if (this.asked) this.#timer = setTimeout(start, pause);
    this.#announce();
  }

  #take({ triage = this.answer, error = null }) {
    // Each new run may be on a release that has just been installed.
    const hasNewRun = triage?.runs.length !== this.answer?.runs.length;
    if (this.isInstalling && hasNewRun) this.#engines.refresh();
    Object.assign(this, { answer: triage, error });
    const run = this.#leads && !hasOwnView(this.#inputs.value) && triage && mostTelling(triage);
    if (run) this.show(run);
    this.#announce();
  }

  #end() {
    if (this.isInstalling) this.#engines.refresh();
    this.isBusy = this.isInstalling = false;
    this.#announce();
  }

  #announce() {
    for (const watcher of this.#watchers) watcher();
  }
}

/** The reporter's own run or else, once none can come, any that went wrong. */
function mostTelling({ runs, done }) {
  const made = runs.filter((run) => canBeShown(run) && !run.source);
  return made.find(({ roles }) => roles.includes("reported")) ??
    (done && made.find(({ step }) => step !== null));
}
