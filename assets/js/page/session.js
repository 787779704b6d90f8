/** Keeping the stepper, the messages and the browser's storage in line with the work. */

import { CLIENT, Run } from "../model/run.js";
import { takeLink } from "../share/link.js";
import { exampleIn } from "./example-picker.js";
import { mostTellingStep, samePlace } from "../model/landing.js";
import { FileProblem, readTextFile } from "./read-file.js";
import { Requester } from "./requester.js";
import { exceeds, limitFor, overLimit } from "./sizes.js";
import { recall, remember } from "./storage.js";
import { BUILTIN, requestFor, withEngine } from "./work.js";

export class Session {
  #work;
  #stepper;
  #messages;
  #catalog;
  #engines;
  #requester;
  #land = null; // Picks the step for the next trace, in place of `samePlace`.
  #replaced = null; // The user's own work, while an example or a stream stands in its place.
  #borrowed = null; // The text that came from a lesson, a sample or a link.
  #live = false; // A stream has the stepper, so nothing is traced.
  #fault = null; // Why the stream that is now the input ended early.

  constructor({ work, stepper, messages, catalog, engines, send }) {
    this.#work = work;
    this.#stepper = stepper;
    this.#messages = messages;
    this.#catalog = catalog;
    this.#engines = engines;
    this.#requester = new Requester(send, (answer) => this.#receive(answer));
    work.watch((_, cause) => this.#changed(cause));
    addEventListener("hashchange", () => this.#live || this.#maybeOpenLink());
    addEventListener("pagehide", () => this.#save());
  }

  /** Pick up the saved work, or open the first example; then open the link, if this is one. */
  start() {
    this.#setStatus("pending");
    this.#maybeOpenLink(() => this.#resume());
  }

  /** Show other work in place of the user's, at `step` or else where it has most to show. */
  borrow(work, step) {
    this.#setAside();
    this.#borrowed = work.source;
    this.#load(work, step === undefined ? mostTellingStep : () => step);
  }

  /** `before` runs once any link has been read, so that only the link's work is ever traced. */
  async #maybeOpenLink(before = () => {}) {
    const { work, step, problem } = await takeLink(this.#catalog.limits.max_text_bytes);
    before();
    if (work) this.borrow(work, step);
    if (problem) this.#messages.showError(this.#fault = problem);
  }

  #resume() {
    const saved = recall("session");
    if (typeof saved?.work?.source !== "string") return this.openExample(this.#catalog.examples[0]);
    this.#replaced = saved.replaced ?? null;
    this.#borrowed = saved.borrowed ? saved.work.source : null;
    this.#load(saved.work, (run) => (Number.isInteger(saved.step) ? saved.step : run.last));
  }

  openExample(example) {
    const { value } = this.#work;
    this.#setAside();
    const kept = { definition: value.definition, ...withEngine(value.engine) };
    this.#load({ ...example.work, ...kept }, mostTellingStep);
  }

  /** Hand the stepper to a live stream. `work` is what its recording will be traced with. */
  beginStream(work) {
    const isRetry = this.#work.value.stream && !work.stream.isReplay;
    if (!(isRetry && this.#replaced)) this.#setAside();
    this.#live = true;
    this.#work.load(work);
    this.#setStatus("live");
    this.#messages.showError(null);
    this.#messages.showNotes([...work.stream.notes, "The recording will appear here at the end."]);
  }

  /** Make the stream's recording the input. `fault` is a sentence if it ended early. */
  endStream(source, fault) {
    this.#live = false;
    this.#work.load({ ...this.#work.value, source });
    this.#fault = fault;
  }

  /** Change the work, and land on `step` or else where the new run has most to show. */
  stepThrough(patch, step) {
    this.#work.choose(patch);
    this.#land = step === undefined ? mostTellingStep : () => step;
  }

  /** Put a file's text under `key` of the work. A file that is refused changes nothing. */
  async openFile(key, file) {
    try {
      this.#work.choose({ [key]: await readTextFile(file, key, this.#catalog.limits) });
    } catch (error) {
      if (!(error instanceof FileProblem)) throw error;
      this.#messages.showError(error.message);
    }
  }

  /** Whether `key` of the work has room for pasted text. If not, the user is told. */
  admits(key, text) {
    const limit = limitFor(key, text, this.#catalog.limits);
    if (!exceeds(text, limit)) return true;
    this.#messages.showError(overLimit("What you pasted", limit));
    return false;
  }

  get #isBorrowed() {
    return this.#work.value.source === this.#borrowed;
  }

  #setAside() {
    const { value } = this.#work;
    const bundled = value.stream?.isReplay || exampleIn(value, this.#catalog.examples);
    if (value.source && !bundled && !this.#isBorrowed) this.#replaced = value;
  }

  #restore() {
    const work = this.#replaced;
    this.#replaced = null;
    this.#load(work, (run) => run.last);
  }

  #load(work, land) {
    this.#work.load(work);
    this.#land = land;
  }

  #changed(cause) {
    this.#land = this.#fault = null;
    if (this.#live) return;
    this.#setStatus("pending");
    const { value } = this.#work;
    this.#stepper.element.dataset.waiting = this.#engines.waitingFor(value.engine);
    this.#requester.request(requestFor(value), { typing: cause === "typing", lane: value.engine });
  }

  #receive({ trace, error, retry }) {
    if (this.#live) return;
    if (trace) this.#show(new Run(trace));
    this.#setStatus(trace ? "current" : "stale");
    this.#messages.showError(error ?? this.#fault, retry && (() => this.#changed("choice")));
    this.#showNotes(trace);
    this.#save();
  }

  #showNotes(trace) {
    const { stream, reparse, cut_after } = this.#work.value;
    const example = exampleIn(this.#work.value, this.#catalog.examples);
    const described = trace?.engine.name === BUILTIN && example?.format === trace.format;
    const note = cut_after === null
      ? described && example.note
      : `Cut short after step ${cut_after}, with finish reason length.`;
    const setReparse = (reparse) => () => this.#work.choose({ reparse });
    this.#messages.showNotes([note, ...(stream?.notes ?? []), ...(trace?.notes ?? [])], {
      "Parse the content again": trace?.engine.name === CLIENT && setReparse(true),
      "Back to the server's deltas": reparse && setReparse(false),
      "Back to my text": (example || stream || this.#isBorrowed) && this.#replaced &&
        (() => this.#restore()),
    });
  }

  #show(run) {
    const { cursor } = this.#stepper;
    this.#engines.hasRun(run.trace);
    cursor.open(run, this.#land ? this.#land(run) : samePlace(cursor, run));
  }

  #setStatus(status) {
    const { element, cursor } = this.#stepper;
    element.dataset.status = status;
    element.classList.toggle("blank-slate", !cursor.run);
    element.setAttribute("aria-busy", status === "pending");
  }

  #save() {
    const { cursor } = this.#stepper;
    const step = cursor.run && !cursor.atEnd ? cursor.index : null;
    this.#messages.showSaved(
      remember("session", {
        work: this.#work.value,
        replaced: this.#replaced,
        borrowed: this.#isBorrowed,
        step,
      }),
    );
  }
}
