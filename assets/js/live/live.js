/** Following a live stream in the stepper. Until its first step, the page is left as it was. */

import { exampleIn } from "../page/example-picker.js";
import { Stream } from "../page/stream.js";
import { BLANK_INPUTS, requestFor, withEngine } from "../page/inputs.js";
import { Recording } from "./recording.js";

const NOTHING = "The stream ended without any output.";

export class Live {
  /** Whether a stream has the stepper. */
  running = false;
  isReplay = false;
  #context;
  #stream = new Stream("live");
  #recording = null;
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
        const stream = { notes: answer.notes, isReplay: this.isReplay, settings: answer.settings };
        known = { ...base, ...answer.settings, stream };
      }
      const run = this.#recording.add(answer);
      if (run) this.#show(run, known);
    };
    this.#stream.start({ live: request, settings }, receive, end);
  }

  stop() {
    this.#stream.stop();
    if (this.running) this.#finish(this.#recording.source, null);
  }

  /** The tools and the user's own choices apply to a model. A replay brings its own. */
  #inputsToKeep() {
    const { inputs: { value }, examples } = this.#context;
    const inputs = { ...BLANK_INPUTS, definition: value.definition, ...withEngine(value.engine) };
    if (this.isReplay) return inputs;
    const example = exampleIn(value, examples)?.work;
    const own = ["format", "starts_in_reasoning"].filter((key) => value[key] !== example?.[key]);
    const kept = ["tools", "tool_parser", "reasoning_parser", ...own];
    return { ...inputs, ...Object.fromEntries(kept.map((key) => [key, value[key]])) };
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
