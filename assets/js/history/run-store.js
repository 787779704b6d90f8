/**
 * The runs that this browser keeps. Each has keys of its own, so no tab writes a list that another
 * could overwrite, and none is removed unless the user asks.
 *
 * - `run.ID` is `{tab, revision, own, line, inputs, long}`, and only that tab writes it again.
 *   `long` names the texts that are not in `inputs`, but in IndexedDB under `ID.NAME`.
 * - `about.ID` is `{time, name, pinned, step, outcome}`, which any tab may change.
 */

import { completed, hasTexts, TEXTS } from "../page/inputs.js";
import { JsonStorage } from "./json-storage.js";
import { LongTexts } from "./long-texts.js";
import { lineOf } from "./outcome.js";

/** Local storage is written at once but holds about 5 MB, which is hundreds of texts this long. */
const MAX_INLINE = 20_000;

export class RunStore {
  #storage;
  #texts;
  #unsaved = new Map(); // By key, `{value, problem}` for what is in this tab's memory alone.
  #lastTexts = new Map(); // By name, `{key, text, writing}`, so that a text is written only once.
  #writes = new Set();
  #watchers = [];

  constructor(storage = new JsonStorage(() => localStorage), texts = new LongTexts()) {
    this.#storage = storage;
    this.#texts = texts;
  }

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** Tell the watchers that something has changed, here or in another tab. */
  announce() {
    for (const watcher of this.#watchers) watcher();
  }

  /** Why some run is not stored, as `JsonStorage` says it, or `null`. */
  get problem() {
    return [...this.#unsaved.values()].find(({ problem }) => problem)?.problem ?? null;
  }

  get ids() {
    const unsaved = [...this.#unsaved.keys()].filter((key) => key.startsWith("run."));
    const ids = unsaved.map((key) => key.slice("run.".length));
    return [...new Set([...this.#storage.keysAfter("run."), ...ids])];
  }

  /** Pinned runs first, and then the newest. */
  list() {
    const entries = this.ids.map((id) => this.maybeEntry(id)).filter(Boolean);
    return entries.sort((a, b) => b.pinned - a.pinned || b.time - a.time);
  }

  /** All that is known of a run, but for its long texts. */
  maybeEntry(id) {
    const run = this.#get(`run.${id}`);
    if (!hasTexts(run?.inputs)) return null;
    const about = { time: 0, name: "", pinned: false, step: null, ...this.#get(`about.${id}`) };
    const isUnsaved = Boolean(this.#unsaved.get(`run.${id}`)?.problem);
    return { long: [], ...about, ...run, inputs: completed(run.inputs), id, isUnsaved };
  }

  /** The entry with all its texts, or `null` if the browser no longer has them. */
  async maybeRead(id) {
    const entry = this.maybeEntry(id);
    for (const name of entry?.long ?? []) {
      entry.inputs[name] = await this.#texts.get(`${id}.${name}`).catch(() => undefined);
      if (entry.inputs[name] === undefined) return null;
    }
    return entry;
  }

  /** Resolves once every write has ended, well or badly. */
  async settled() {
    await Promise.all(this.#writes);
  }

  /** All of the writing has begun when this returns, so the page may close. */
  write(id, run) {
    const writing = this.#write(id, run).then(() => this.#writes.delete(writing));
    this.#writes.add(writing);
  }

  async #write(id, { tab, revision, own, inputs }) {
    const key = `run.${id}`;
    const whole = { tab, revision, own, line: firstLine(inputs), inputs };
    const long = TEXTS.filter((name) => inputs[name].length > MAX_INLINE);
    if (!long.length) return this.#set(key, whole);
    const writing = Promise.all(long.map((name) => this.#writeText(id, name, inputs[name])));
    const short = { ...inputs, ...Object.fromEntries(long.map((name) => [name, ""])) };
    const problem = this.#storage.set(key, { ...whole, inputs: short, long });
    this.#unsaved.set(key, { value: whole, problem });
    this.announce();
    const areWritten = (await writing).every(Boolean);
    if (problem || this.#unsaved.get(key)?.value !== whole) return;
    if (areWritten) this.#unsaved.delete(key);
    else this.#set(key, whole);
  }

  describe(id, patch) {
    this.#set(`about.${id}`, { ...this.#get(`about.${id}`), ...patch });
  }

  /** Put back an entry that `maybeRead` gave. */
  restore(entry) {
    const { id, time, name, pinned, step, outcome } = entry;
    this.write(id, entry);
    this.describe(id, { time, name, pinned, step, outcome });
  }

  /** What did not fit before is then stored, if it does now. */
  delete(id) {
    for (const key of [`run.${id}`, `about.${id}`]) {
      this.#storage.delete(key);
      this.#unsaved.delete(key);
    }
    this.#lastTexts.clear();
    for (const name of TEXTS) this.#texts.delete(`${id}.${name}`).catch(() => {});
    for (const [key, { value, problem }] of [...this.#unsaved]) {
      if (problem && key.startsWith("run.")) this.write(key.slice("run.".length), value);
      else if (problem) this.#set(key, value);
    }
    this.announce();
  }

  #get(key) {
    return this.#unsaved.get(key)?.value ?? this.#storage.get(key);
  }

  #set(key, value) {
    const problem = this.#storage.set(key, value);
    if (problem) this.#unsaved.set(key, { value, problem });
    else this.#unsaved.delete(key);
    this.announce();
  }

  /** Resolves to whether the text is stored. */
  #writeText(id, name, text) {
    const [key, last] = [`${id}.${name}`, this.#lastTexts.get(name)];
    if (last?.key === key && last.text === text) return last.writing;
    const writing = this.#texts.set(key, text).then(() => true, () => false);
    this.#lastTexts.set(name, { key, text, writing });
    return writing;
  }
}

function firstLine(inputs) {
  const name = TEXTS.find((each) => inputs[each].trim()) ?? "source";
  return `${name === "source" ? "" : `Only ${name.replace("_", " ")}: `}${lineOf(inputs[name])}`;
}
