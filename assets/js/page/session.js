/** Keeping the stepper, the messages and the browser's storage in line with the inputs. */

import { takeLink } from "../share/link.js";
import { exampleIn } from "./example-picker.js";
import { mostTellingStep } from "../model/landing.js";
import { FileProblem, readTextFile } from "./read-file.js";
import { exceeds, limitFor, overLimit } from "./sizes.js";
import { recall, remember } from "./storage.js";
import { Tracer } from "./tracer.js";
import { withEngine } from "./inputs.js";

export class Session {
  #inputs;
  #stepper;
  #messages;
  #catalog;
  #engines;
  #tracer;
  #replaced = null; // The user's own inputs, while an example or a stream stands in their place.
  #borrowed = null; // The text that came from a lesson, a sample or a link.
  #newestFiles = {}; // For each key of the inputs, since a slow file must not replace a later one.
  #live = false; // A stream has the stepper, so nothing is traced.
  #fault = null; // Why the stream that is now the input ended early.

  constructor({ inputs, stepper, messages, catalog, engines, send }) {
    this.#inputs = inputs;
    this.#stepper = stepper;
    this.#messages = messages;
    this.#catalog = catalog;
    this.#engines = engines;
    this.#tracer = new Tracer({ stepper, engines, send }, (answer) => this.#receive(answer));
    inputs.watch((_, cause) => this.#changed(cause));
  }

  /** Pick up the saved inputs, or open the first example; then open the link, if this is one. */
  start() {
    this.#tracer.hold("pending");
    this.#maybeOpenLink(() => this.#resume());
  }

  /** Open the link that the address has become, unless a stream has the stepper. */
  async followAddress() {
    if (!this.#live) await this.#maybeOpenLink();
  }

  /** Show other inputs in place of the user's, at `step` or else where it has most to show. */
  borrow(inputs, step) {
    this.#setAside();
    this.#borrowed = inputs.source;
    this.#load(inputs, step === undefined ? mostTellingStep : () => step);
  }

  /** `before` runs once any link has been read, so that only the link's inputs are ever traced. */
  async #maybeOpenLink(before = () => {}) {
    const { inputs, step, problem } = await takeLink(this.#catalog.limits.max_text_bytes);
    before();
    if (inputs) this.borrow(inputs, step);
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
    const { value } = this.#inputs;
    this.#setAside();
    const kept = { definition: value.definition, ...withEngine(value.engine) };
    this.#load({ ...example.work, ...kept }, mostTellingStep);
  }

  /** Hand the stepper to a live stream. `inputs` are what its recording will be traced with. */
  beginStream(inputs) {
    const isRetry = this.#inputs.value.stream && !inputs.stream.isReplay;
    if (!(isRetry && this.#replaced)) this.#setAside();
    this.#live = true;
    this.#inputs.load(inputs);
    this.#tracer.hold("live");
    this.#messages.showError(null);
    this.#messages.showNotes([
      ...inputs.stream.notes,
      "The recording will appear here at the end.",
    ]);
  }

  /** Make the stream's recording the input. `fault` is a sentence if it ended early. */
  endStream(source, fault) {
    this.#live = false;
    this.#inputs.load({ ...this.#inputs.value, source });
    this.#fault = fault;
  }

  /** Change the inputs, and land on `step` or else where the new run has most to show. */
  stepThrough(patch, step) {
    this.#inputs.choose(patch);
    this.#tracer.land = step === undefined ? mostTellingStep : () => step;
  }

  /** Put a file's text under `key` of the inputs. A file that is refused changes nothing. */
  async openFile(key, file) {
    const before = this.#inputs.value[key];
    this.#newestFiles[key] = file;
    try {
      const text = await readTextFile(file, key, this.#catalog.limits);
      if (this.#newestFiles[key] !== file) return;
      if (this.#live || this.#inputs.value[key] !== before) {
        throw new FileProblem(`${file.name} was not opened, since the text changed meanwhile.`);
      }
      this.#inputs.choose({ [key]: text });
    } catch (error) {
      if (!(error instanceof FileProblem)) throw error;
      this.#messages.showError(error.message);
    }
  }

  /** Whether `key` of the inputs has room for pasted text. If not, the user is told. */
  admits(key, text) {
    const limit = limitFor(key, text, this.#catalog.limits);
    if (!exceeds(text, limit)) return true;
    this.#messages.showError(overLimit("What you pasted", limit));
    return false;
  }

  get #isBorrowed() {
    return this.#inputs.value.source === this.#borrowed;
  }

  #setAside() {
    const { value } = this.#inputs;
    const bundled = value.stream?.isReplay || exampleIn(value, this.#catalog.examples);
    if (value.source && !bundled && !this.#isBorrowed) this.#replaced = value;
  }

  #restore() {
    const inputs = this.#replaced;
    this.#replaced = null;
    this.#load(inputs, (run) => run.last);
  }

  #load(inputs, land) {
    this.#inputs.load(inputs);
    this.#tracer.land = land;
  }

  #changed(cause) {
    this.#fault = null;
    if (!this.#live) this.#tracer.request(this.#inputs.value, { typing: cause === "typing" });
  }

  #receive({ run, error, retry }) {
    this.#messages.showError(error ?? this.#fault, retry && (() => this.#changed("choice")));
    this.#showNotes(run);
    this.save();
  }

  #showNotes(run) {
    const trace = run?.trace;
    const { stream, reparse, cut_after } = this.#inputs.value;
    const example = exampleIn(this.#inputs.value, this.#catalog.examples);
    const described = trace && this.#engines.made(this.#engines.reference, trace) &&
      !trace.custom_format && example?.format === trace.format;
    const note = cut_after === null
      ? described && example.note
      : `Cut short after step ${cut_after}, with finish reason length.`;
    const setReparse = (reparse) => () => this.#inputs.choose({ reparse });
    this.#messages.showNotes([note, ...(stream?.notes ?? []), ...(trace?.notes ?? [])], {
      "Parse the content again": run?.parsedByServer && setReparse(true),
      "Back to the server's deltas": reparse && setReparse(false),
      "Back to my text": (example || stream || this.#isBorrowed) && this.#replaced &&
        (() => this.#restore()),
    });
  }

  save() {
    const { cursor } = this.#stepper;
    const step = cursor.run && !cursor.atEnd ? cursor.index : null;
    this.#messages.showSaved(
      remember("session", {
        work: this.#inputs.value, // Stored keys never change.
        replaced: this.#replaced,
        borrowed: this.#isBorrowed,
        step,
      }),
    );
  }
}
