/** Asking for a long trace, which the server sends in parts. */

import { Run } from "../model/run.js";
import { StepIndex } from "../model/step-index.js";
import { answersTo } from "./stream.js";

/** A shorter input is traced before a part of it would be worth showing. */
export const IN_PARTS_FROM = 30_000;

/** The parts, joined. Each step is indexed once, as it comes. */
export class TraceParts {
  /** The share of the steps that have come. */
  progress = 0;
  #start;
  #steps;
  #index;

  /** Returns the answer, `{run}` or `{error}`, if this was the last part. */
  add(part) {
    const { start, steps, rest, trace, error, progress } = part;
    if (trace) return { run: new Run(trace) };
    if (error) return { run: undefined, ...part };
    if (start) [this.#start, this.#steps, this.#index] = [start, [], new StepIndex()];
    this.#steps = this.#steps.concat(steps ?? (start ?? rest).steps);
    this.#index.catchUp(this.#steps);
    this.progress = progress;
    if (rest) return { run: this.#run(rest, false) };
  }

  /** It is infinite while the server has read only the head of the text. */
  get stepsToCome() {
    return this.#steps.length / this.progress - this.#steps.length;
  }

  /** The run so far, which has not been checked. */
  get soFar() {
    return this.#run({}, true);
  }

  #run(more, live) {
    return new Run({ ...this.#start, ...more, steps: this.#steps }, { live, index: this.#index });
  }
}

/** `onPart` gets the `TraceParts` each time they grow. */
export async function traceInParts(fields, { signal, onPart }) {
  const parts = new TraceParts();
  for await (const part of answersTo("trace_in_parts", fields, signal)) {
    const answer = parts.add(part);
    if (answer) return answer;
    onPart(parts);
  }
  throw new Error("The answer broke off.");
}
