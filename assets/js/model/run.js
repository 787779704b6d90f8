/** A trace (docs/trace-format.md), indexed so that any step can be read without the ones before it. */

import { countUpTo, countWhile } from "../lib/search.js";
import { CodePoints } from "./code-points.js";
import { StepIndex } from "./step-index.js";

export class Run {
  #index;

  /** A `live` run is the start of a stream that is still arriving. */
  constructor(trace, { live = false, index = new StepIndex() } = {}) {
    this.live = live;
    this.trace = trace;
    this.text = new CodePoints(trace.text);
    this.steps = trace.steps;
    this.findings = trace.findings ?? [];
    this.#index = index;
    index.catchUp(this.steps);
    this.client = index.client;
    if (!live) this.client.judgeLongCalls();
    /** For each kind of event that one can run to, the steps where it happens, ascending. */
    this.stops = { ...index.stops, finding: this.findings.map((finding) => finding.step) };
  }

  /**
   * This live run with more text and steps. The two share an index, so this one is not to be shown
   * again. An `update` without spans leaves those and the findings as they were.
   */
  grownBy(update) {
    const joined = { text: this.trace.text + update.text, steps: this.steps.concat(update.steps) };
    const trace = { ...(update.spans ? update : this.trace), ...joined };
    return new Run(trace, { live: true, index: this.#index });
  }

  get last() {
    return this.steps.length - 1;
  }

  /** The step that ends the stream, or `null` if it is yet to come or the engine failed first. */
  get flush() {
    if (this.live) return null;
    const { end } = this.steps[this.last];
    const hadText = end > this.startOf(this.last) || end < this.text.length;
    return this.trace.failure?.step === this.last && hadText ? null : this.last;
  }

  /** Whether the steps are deltas that a server had already parsed, so that no engine ran here. */
  get parsedByServer() {
    return this.trace.engine?.name === "client";
  }

  /** Whether the steps are a server's deltas beside the model's tokens, which it listed. */
  get servedWithTokens() {
    return this.trace.engine?.name === "server";
  }

  /** Whether the engine shows its logs and attributes. Only such a one names its parsers. */
  get hasInternals() {
    return "tool_parser" in (this.trace.engine ?? {});
  }

  /** Whether the engine shows this sticky key at all. */
  reports(key) {
    return this.#index.changes[key].length > 0;
  }

  /** Everything about one step. What the engine does not report is `undefined`. */
  at(index) {
    const step = this.steps[index];
    return {
      index,
      start: this.startOf(index),
      end: step.end,
      isFlush: index === this.flush,
      state: this.sticky("state", index),
      stack: this.sticky("stack", index),
      withheld: this.sticky("withheld_suffix", index),
      heldFrom: this.sticky("held_from", index),
      heldReason: this.#spelledOut("held_reason", this.sticky("held_reason", index)),
      heldText: this.sticky("held_text", index),
      changed: step.changed ?? {},
      logs: step.logs ?? [],
      moves: this.#spelledOut("moves", step.moves) ?? [],
      delta: step.delta,
      tokenIds: step.token_ids ?? [],
    };
  }

  /** A number stands for what that earlier step has under the same key. */
  #spelledOut(key, value) {
    return typeof value === "number" ? this.steps[value][key] : value;
  }

  startOf(index) {
    return this.steps[index - 1]?.end ?? 0;
  }

  /** The input that one part of a step's delta came from. */
  rangesOf(index, key) {
    const { sources = [], end } = this.steps[index];
    const own = sources.filter(([part]) => part === key).map(([, from, to]) => [from, to]);
    return own.length ? own : [[this.startOf(index), end]];
  }

  sticky(key, index) {
    const changes = this.#index.changes[key];
    return this.steps[changes[countUpTo(changes, index) - 1]]?.[key];
  }

  /** The latest step up to `index` that took a transition, if any did. */
  lastMoveStep(index) {
    return this.#index.moveSteps[countUpTo(this.#index.moveSteps, index) - 1];
  }

  /** The step that reads the character at `offset`; past what was read, the last. */
  stepReading(offset) {
    return countWhile(this.last, (i) => this.steps[i].end <= offset);
  }

  /** What became of the character at `offset`, or `undefined` if the engine does not say. */
  fateAt(offset) {
    const spans = this.trace.spans ?? [];
    const fate = spans[countWhile(spans.length, (i) => spans[i][0] <= offset)]?.[1];
    return fate ?? (this.live && this.trace.spans ? this.#fateByDelta(offset) : undefined);
  }

  /** The spans of a long live run lag behind its head. Until they come, what was sent must do. */
  #fateByDelta(offset) {
    const { delta } = this.steps[this.stepReading(offset)];
    return delta?.tool_calls ? "argument" : ["content", "reasoning"].find((key) => delta?.[key]);
  }

  /** The nearest stop of this `kind` after (`direction` 1) or before (-1) a step, if there is one. */
  nextStop(kind, index, direction) {
    const stops = this.stops[kind];
    return direction > 0 ? stops[countUpTo(stops, index)] : stops[countUpTo(stops, index - 1) - 1];
  }

  /** The offsets inside the text where one chunk ends and the next begins. */
  cuts() {
    const ends = new Set(this.steps.map((step) => step.end));
    return [...ends].filter((end) => end > 0 && end < this.text.length);
  }
}
