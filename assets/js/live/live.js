/** Following a live stream in the stepper. Until its first step, the page is left as it was. */

import { lastingPartOf } from "../page/changes.js";
import { exampleIn } from "../page/example-picker.js";
import { Stream } from "../page/stream.js";
import { BLANK_INPUTS, requestFor, withEngine } from "../page/inputs.js";
import { Recording } from "./recording.js";

const NOTHING = "The stream ended without any output.";
export const PAGE_CLOSED = "The page was closed or reloaded before the stream ended.";
/** The whole recording is stored each time, so one of a megabyte is stored once a second. */
const UNITS_STORED_A_MS = 1000;

export class Live {
  /** Whether a stream has the stepper. */
  running = false;
  isReplay = false;
  #context;
  #stream = new Stream("live");
  #recording = null;
  #kept = null; // The length of the recording when it was last stored, and the time of that.
  #watchers = [];

  /** `context` has the page's `inputs`, `cursor`, `session` and `examples`. */
  constructor(context) {
    this.#context = context;
  }

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** `request` has the fields of `LiveRequest`. `onNothing` is told why no step came. */
  start(request, onNothing) {
    this.isReplay = request.source === "replay";
    this.#recording = new Recording();
    this.#kept = { length: 0, time: 0 };
    const base = this.#inputsToKeep();
    const { source: _, ...settings } = requestFor(base);
    let known = null;
    const end = (source, fault) => {
      this.#stream.stop();
      if (this.running) this.#finish(source || this.#recording.source, fault);
      else onNothing(fault ?? NOTHING);
    };
    const receive = (answer) => {
      if (answer.done || answer.error) return end(answer.source, answer.error);
      if (answer.settings) {
        const stream = { notes: answer.notes, isReplay: this.isReplay, fault: null };
        known = { ...base, ...answer.settings, stream };
      }
      const run = this.#recording.add(answer);
      if (run) this.#show(run, known);
      if (this.running) this.#keepRecording();
    };
    this.#stream.start({ live: request, settings }, receive, end);
  }

  /** `fault` says why, unless the user asked for it. */
  stop(fault = null) {
    this.#stream.stop();
    if (this.running) this.#finish(this.#recording.source, fault);
  }

  /** A tab that is killed gives no warning, so what has arrived is stored as it comes. */
  #keepRecording() {
    const { source } = this.#recording;
    const { length, time } = this.#kept;
    if (source.length === length || Date.now() - time < length / UNITS_STORED_A_MS) return;
    this.#kept = { length: source.length, time: Date.now() };
    this.#context.session.keepStream(source, PAGE_CLOSED);
  }

  /** The tools and the user's own choices apply to a model. A replay brings its own. */
  #inputsToKeep() {
    const { inputs: { value }, examples } = this.#context;
    const { definition, engine, format, chat_template } = lastingPartOf(value);
    const inputs = { ...BLANK_INPUTS, definition, ...withEngine(engine) };
    if (this.isReplay) return { ...inputs, brought: ["tools"] };
    const { tools, tool_parser, reasoning_parser, starts_in_reasoning: opened } = value;
    const example = exampleIn(value, examples)?.work;
    return {
      ...inputs,
      ...(engine === value.engine && { tool_parser, reasoning_parser }),
      format,
      chat_template,
      tools,
      starts_in_reasoning: opened === example?.starts_in_reasoning ? null : opened,
      brought: value.brought.filter((key) => key === "tools"),
    };
  }

  /** A cursor at the head follows it, and one that was moved back stays. */
  #show(run, inputs) {
    const { cursor, session } = this.#context;
    const following = !this.running || cursor.atEnd;
    if (!this.running) {
      this.#setRunning(true);
      session.beginStream(inputs);
    }
    cursor.open(run, following ? run.last : cursor.index);
  }

  #finish(source, fault) {
    this.#setRunning(false);
    this.#context.session.endStream(source, fault);
  }

  #setRunning(running) {
    this.running = running;
    for (const watcher of this.#watchers) watcher(running);
  }
}
