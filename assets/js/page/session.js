/** Keeping the stepper, the messages and the history in line with the inputs. */

import { outcomeOf } from "../history/outcome.js";
import { isRunFile, maybeRunText, readRunFile } from "../history/run-file.js";
import { forgetVersion1, runsOfVersion1 } from "../history/version-1.js";
import { mostTellingStep } from "../model/landing.js";
import { takeLink } from "../share/link.js";
import { asBrought, lastingPartOf } from "./changes.js";
import { differences, runningAgain, withEngine } from "./inputs.js";
import { notesOn, offersFor } from "./notes.js";
import { FileProblem, readTextFile } from "./read-file.js";
import { Recognition } from "./recognition.js";
import { settingsOf, withSavedState } from "./saved-trace.js";
import { exceeds, limitFor, overLimit } from "./sizes.js";
import { Tracer } from "./tracer.js";

export class Session {
  #inputs;
  #cursor;
  #messages;
  #catalog;
  #engines;
  #history;
  #tracer;
  #recognition = new Recognition();
  #beforeOpening = [];
  #newestFiles = {}; // For each key of the inputs, since a slow file must not replace a later one.
  #live = false; // A stream has the stepper, so nothing is traced.
  #isAdopting = false; // The inputs are taking on the settings of the trace that is on show.
  #linkProblem = null;
  #awaited = { step: null }; // Where the run is to open, while the stepper still shows another.
  #complain = (text) => this.#messages.showError(text);

  constructor({ inputs, stepper, messages, catalog, engines, history, send }) {
    this.#inputs = inputs;
    this.#cursor = stepper.cursor;
    this.#messages = messages;
    this.#catalog = catalog;
    this.#engines = engines;
    this.#history = history;
    this.#tracer = new Tracer({ stepper, engines, send }, (answer) => this.#receive(answer));
    inputs.watch((value, cause, origin) => this.#changed(value, cause, origin));
    history.store.watch(() => messages.showUnsaved(history.store.problem));
  }

  /** `makeWay` is called before a link or a stored run is opened, which can happen at any time. */
  beforeOpening(makeWay) {
    this.#beforeOpening.push(makeWay);
  }

  /** Pick up the saved work, or open the first example; then open the link, if this is one. */
  async start() {
    this.#tracer.hold("pending");
    const { store } = this.#history;
    // Both are read first, so that only the last inputs to be loaded are ever traced.
    const [link, resumed] = await Promise.all([this.#takeLink(), this.#history.maybeResume()]);
    const older = runsOfVersion1(this.#catalog.examples);
    const runs = resumed ? [resumed, ...older] : older;
    for (const { inputs, origin } of runs) this.#inputs.load(inputs, origin);
    if (!runs.length) this.openExample(this.#catalog.examples[0]);
    this.#openLink(link);
    await store.settled();
    if (older.length && !store.problem) forgetVersion1();
  }

  /** Open the link that the address has become. */
  async followAddress() {
    this.#openLink(await this.#takeLink());
  }

  /** Show inputs that come with the page, at `step` or else where they have most to show. */
  borrow(inputs, step) {
    const { brought, ...values } = asBrought(withSavedState(inputs));
    this.#inputs.load({ ...values, brought: [...brought, "source"] }, { bundled: true, step });
  }

  openExample({ work }) {
    const { definition, engine } = lastingPartOf(this.#inputs.value);
    const inputs = { ...asBrought(work), definition, ...withEngine(engine) };
    this.#inputs.load(inputs, { bundled: true });
  }

  /** Step through a sample, which `work` has with its format and tools. The template stays. */
  openSample(work) {
    const { chat_template, brought } = this.#inputs.value;
    const lent = [...brought.filter((key) => key === "chat_template"), "source", "tools"];
    const inputs = { ...lastingPartOf(this.#inputs.value), chat_template, ...work };
    this.#inputs.load({ ...inputs, brought: lent }, { own: true });
  }

  /** Open a run of the history at its step. Resolves to whether the browser still has it. */
  async reopen(id, { goesBack = false } = {}) {
    if (id === this.#history.id) {
      this.#makeWay();
      return true;
    }
    const entry = await this.#history.store.maybeRead(id);
    if (entry) this.#open(entry.inputs, { entry, goesBack, step: entry.step });
    return Boolean(entry);
  }

  /** Delete a run of the history. If it is the one on show, the page is left empty. */
  delete(id) {
    if (id === this.#history.id) {
      if (this.#live) this.#makeWay();
      this.#inputs.load({});
    }
    this.#history.store.delete(id);
  }

  /** Hand the stepper to a live stream. `inputs` are what its recording will be traced with. */
  beginStream(inputs) {
    this.#live = true;
    this.#inputs.load(inputs, { bundled: inputs.stream.isReplay });
    this.#awaited = null;
    this.#tracer.hold("live");
    this.#messages.showError(null);
    this.#messages.showNotes([
      ...inputs.stream.notes,
      "The recording will appear here at the end.",
    ]);
  }

  /** Store the recording so far. `fault` is what to say of it, should no more be stored. */
  keepStream(source, fault) {
    this.#history.follow({ ...this.#inputs.value, ...this.#recorded(source, fault) }, "update");
    this.save();
  }

  /** Make the stream's recording the input. `fault` is a sentence if it ended early. */
  endStream(source, fault) {
    this.#live = false;
    this.#inputs.update(this.#recorded(source, fault));
  }

  /** For when the server has changed, and the inputs have not. */
  runAgain() {
    if (!this.#live) this.#inputs.update({});
  }

  /** Change the inputs, and land on `step`. */
  stepThrough(patch, step) {
    this.#inputs.choose(patch);
    this.#landOn(step);
  }

  /** Show a run of a report's triage, at `step` or else where it has most to show. */
  showRun(patch, step) {
    this.#inputs.update(patch);
    this.#landOn(step);
  }

  /** What is known of whether the text is a report. */
  get recognition() {
    return this.#recognition;
  }

  /** Open what a hunt or a comparison ran, at `step` or else where it has most to show. */
  openResult(patch, step) {
    this.#inputs.replace({ ...runningAgain(this.#inputs.value), ...patch });
    this.#landOn(step);
  }

  /** Put a file's text under `key` of the inputs. A file that is refused changes nothing. */
  async openFile(key, file, complain = this.#complain) {
    const { limits } = this.#catalog;
    const before = this.#inputs.value[key];
    this.#newestFiles[key] = file;
    try {
      const text = await maybeRunText(file, limits) ?? await readTextFile(file, key, limits);
      if (this.#newestFiles[key] !== file) return;
      if (this.#live || this.#inputs.value[key] !== before) {
        throw new FileProblem(`${file.name} was not opened, since the text changed meanwhile.`);
      }
      if (isRunFile(text)) this.#openRun(readRunFile(text, limits));
      else this.#inputs.replace({ [key]: text });
    } catch (error) {
      if (!(error instanceof FileProblem)) throw error;
      complain(error.message);
    }
  }

  /** Whether `key` of the inputs has room for pasted text. If not, the user is told. */
  admits(key, text, complain = this.#complain) {
    const limit = limitFor(key, text, this.#catalog.limits);
    if (!exceeds(text, limit)) return true;
    complain(overLimit("What you pasted", limit));
    return false;
  }

  /** Each change is stored as it is made. This adds the step, and what else is known `about` it. */
  save(about = {}) {
    const { step } = this.#awaited ?? { step: this.#cursor.atEnd ? null : this.#cursor.index };
    this.#history.save({ step: step ?? null, ...about });
  }

  #takeLink() {
    return takeLink(this.#catalog.limits.max_text_bytes);
  }

  #openLink({ inputs, step, problem }) {
    if (inputs) this.#open(asBrought(withSavedState(inputs)), { step });
    if (problem) this.#messages.showError(this.#linkProblem = problem);
  }

  #openRun({ inputs, step, name }) {
    this.#open(asBrought(withSavedState(inputs)), { step });
    if (name) this.save({ name });
  }

  #open(inputs, origin) {
    this.#makeWay();
    this.#inputs.load(inputs, origin);
  }

  #makeWay() {
    for (const makeWay of this.#beforeOpening) makeWay();
  }

  #recorded(source, fault) {
    return { source, stream: { ...this.#inputs.value.stream, fault } };
  }

  /** `null` is the last step, and `undefined` the one that has most to show. */
  #landOn(step) {
    this.#tracer.land = step === undefined ? mostTellingStep : (run) => step ?? run.last;
  }

  #changed(value, cause, origin) {
    if (cause === "load" || cause === "replace") this.save(); // For the step that is being left.
    const isAnother = this.#history.follow(value, cause, origin);
    if (isAnother) this.#awaited = { step: origin?.step };
    this.#recognition.follow(value, cause, isAnother);
    this.save();
    if (this.#isAdopting) return;
    this.#linkProblem = null;
    if (!this.#live) this.#request(cause === "typing");
    if (cause === "load" && !this.#live) this.#landOn(origin.step);
  }

  #request(typing) {
    this.#tracer.request(this.#inputs.value, { typing });
  }

  #receive({ run, error, retry, report = run?.trace.report, no_output }) {
    if (run) this.#awaited = null;
    if (!retry && this.#recognise(Boolean(report))) return;
    if (run && this.#inputs.value.saved === "stored") this.#adopt(settingsOf(run, this.#engines));
    this.save({ outcome: outcomeOf(run, this.#engines) });
    const { value } = this.#inputs;
    const problem = (no_output ? null : error) ?? this.#linkProblem ?? value.stream?.fault ?? null;
    this.#messages.showError(problem, retry && (() => this.#request(false)));
    const context = { examples: this.#catalog.examples, engines: this.#engines };
    const isAllMine = this.#history.isOwn && !value.brought.length && !value.stream;
    this.#messages.showNotes(notesOn(value, run, context), {
      ...offersFor(this.#inputs, run),
      [isAllMine ? "Back to the previous run" : "Back to my text"]: this.#history.previous &&
        (() => this.#goBack()),
    });
  }

  /** Returns whether that changed the settings, so that another trace is on its way. */
  #recognise(isReport) {
    const { patch, isTracedAgain, losesText } = this.#recognition.hear(isReport);
    this.#isAdopting = !isTracedAgain;
    if (losesText) this.#inputs.replace(patch);
    else if (patch) this.#inputs.update(patch);
    this.#isAdopting = false;
    return isTracedAgain;
  }

  #adopt(settings) {
    const { value } = this.#inputs;
    if (!differences(value, { ...value, ...settings }).length) return;
    this.#isAdopting = true;
    this.#inputs.update(asBrought({ ...value, ...settings }));
    this.#isAdopting = false;
  }

  async #goBack() {
    const { previous } = this.#history;
    if (previous && await this.reopen(previous, { goesBack: true })) return;
    this.#messages.showError("This browser no longer has that run.");
  }
}
