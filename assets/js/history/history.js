/**
 * This tab's place among the stored runs. It is told of every change to the inputs, stores each at
 * once, and begins a new run whenever a change would otherwise cost the old one something.
 *
 * A tab changes only runs that it made. Its first change to any other, or to a pinned one, is made
 * to a copy.
 */

import { isNewText, removedBy } from "../page/changes.js";
import { BLANK_INPUTS, differences, hasTexts, TEXTS } from "../page/inputs.js";
import { JsonStorage } from "./json-storage.js";
import { RunStore } from "./run-store.js";

/** Removing more than about a line at one stroke leaves the text as it was in the history. */
const MAX_REMOVED = 40;
/** How often one can go back in a row. Older runs are still in the list. */
const MAX_BACK = 20;

export class History {
  #shared;
  #private;
  #tab;
  #back = []; // The ids of the runs to go back to, the latest last.
  /** `own` once the user has changed it, and `bundled` the example that it began as. */
  #run = null;

  constructor({
    shared = new JsonStorage(() => localStorage),
    ofTab = new JsonStorage(() => sessionStorage),
    store = new RunStore(shared),
  } = {}) {
    this.store = store;
    this.#shared = shared;
    this.#private = ofTab;
    // It is put back as the page closes. So a reload finds it, and a duplicate of the tab does not.
    this.#tab = ofTab.get("tab") ?? newId();
    ofTab.delete("tab");
  }

  close() {
    this.#private.set("tab", this.#tab);
  }

  /** The id of the run on show, or `null` for one that is not listed. */
  get id() {
    return this.#run?.id ?? null;
  }

  get isOwn() {
    return Boolean(this.#run?.own);
  }

  /** The id of the user's latest run before this one, if it is still there. */
  get previous() {
    return this.#back.findLast((id) => id !== this.id && this.store.maybeEntry(id));
  }

  /** `{inputs, origin}` for what this tab last showed or, in a new tab, what any tab did. */
  async maybeResume() {
    const wasCleared = !this.#shared.keysAfter("").length;
    const place = wasCleared ? null : this.#private.get("place") ?? this.#shared.get("place");
    if (Array.isArray(place?.back)) this.#back = place.back;
    const step = Number.isInteger(place?.step) ? place.step : null;
    const entry = place?.id && await this.store.maybeRead(place.id);
    if (entry) return { inputs: entry.inputs, origin: { entry, step } };
    const isWhole = hasTexts(place?.inputs);
    return isWhole ? { inputs: place.inputs, origin: { bundled: true, step } } : null;
  }

  /**
   * Takes the arguments of a watcher of `Inputs`, and returns whether they begin another run.
   *
   * An `origin` may have the `entry` that was reopened, and `goesBack` if that was `previous`. It may
   * say that the inputs are `bundled` with the page, or that they are the user's `own`.
   */
  follow(inputs, cause, origin = {}) {
    const before = this.#run ?? { inputs: BLANK_INPUTS };
    if (cause === "load") {
      this.#open(inputs, origin);
      return true;
    }
    if (!differences(before.inputs, inputs).length && cause !== "update") return false;
    const isAnother = cause !== "update" && losesWork(before, inputs, cause);
    if (isAnother) this.#leave();
    const kept = isAnother ? {} : before;
    this.#run = { ...kept, inputs, own: kept.own || cause !== "update", isChanged: true };
    return isAnother;
  }

  /** Store the run, with what is known `about` it: its `step`, and perhaps its `outcome`. */
  save(about) {
    const run = this.#run;
    if (!run) return;
    const isListed = run.own || !run.bundled;
    const isWritten = isListed && this.#write(run);
    if (run.id) {
      this.store.describe(run.id, { ...(isWritten && { time: now(), outcome: null }), ...about });
    }
    const what = run.id ? { id: run.id } : { inputs: run.inputs };
    const place = { ...what, step: about.step, back: this.#back };
    this.#private.set("place", place);
    this.#shared.set("place", place);
  }

  #open(inputs, { entry, goesBack, bundled, own = false }) {
    if (goesBack) this.#back = this.#back.slice(0, Math.max(0, this.#back.lastIndexOf(entry.id)));
    else if (this.isOwn) this.#leave();
    const known = entry ?? (!bundled && this.#maybeSame(inputs));
    this.#run = known
      ? { id: known.id, revision: known.revision, own: known.own, inputs }
      : { own, inputs, bundled: bundled ? inputs : null };
  }

  /** So that a link is listed once, however often it is opened. */
  #maybeSame(inputs) {
    if (inputs.stream) return null;
    const isSame = (entry) => !entry.long.length && !differences(entry.inputs, inputs).length;
    return this.store.list().find(isSame);
  }

  #leave() {
    if (!this.id) return;
    this.#back = [...this.#back.filter((id) => id !== this.id), this.id].slice(-MAX_BACK);
  }

  /** Returns whether there was anything to write. */
  #write(run) {
    const entry = run.id && this.store.maybeEntry(run.id);
    const isIntact = Boolean(entry) && entry.revision === run.revision;
    if (isIntact && !run.isChanged) return false;
    const isMine = isIntact && entry.tab === this.#tab && !entry.pinned;
    if (!TEXTS.some((name) => run.inputs[name])) {
      run.id = null;
      return false;
    }
    Object.assign(run, { id: isMine ? run.id : newId(), revision: newId(), isChanged: false });
    this.store.write(run.id, { ...run, tab: this.#tab });
    return true;
  }
}

/** Whether the change to `inputs` takes something from `run` that its example could not give back. */
function losesWork({ inputs: before, bundled }, inputs, cause) {
  const isWholesale = cause === "replace" || inputs.saved === "stored" && !before.saved ||
    isNewText(before.source, inputs.source, cause);
  return differences(before, inputs).some((key) => {
    if (bundled && bundled[key] === before[key]) return false;
    if (!TEXTS.includes(key)) return isWholesale;
    return removedBy(before[key], inputs[key]) > (isWholesale ? 0 : MAX_REMOVED);
  });
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
function newId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

let latest = 0;

/** The time, but never the same twice, so that runs keep their order. */
function now() {
  return latest = Math.max(latest + 1, Date.now());
}
