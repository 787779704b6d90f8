/** Asking for the trace of the inputs, and putting the answer in the stepper. */

import { samePlace } from "../model/landing.js";
import { Run } from "../model/run.js";
import { requestFor } from "./inputs.js";
import { Requester } from "./requester.js";
import { IN_PARTS_FROM, traceInParts } from "./trace-parts.js";

/** A run is shown while it fills if it has taken this long, and has this much to come. */
const PATIENCE_MS = 200;
const WORTH_SHOWING_STEPS = 25_000;
const REDRAW_MS = 500;

export class Tracer {
  /** Picks the step of the run that was last asked for, in place of `samePlace`. */
  land = null;
  #stepper;
  #engines;
  #requester;
  #onAnswer;
  #engine = null; // The one that was last asked. While there is none, answers are ignored.
  #place = null; // Where the cursor was, if a run that is still filling has taken the stepper.
  #showAt = 0; // When the run so far is next shown.

  /** `onAnswer` gets `{run}` once the whole run is on show, or else the refusal. */
  constructor({ stepper, engines, send }, onAnswer) {
    this.#stepper = stepper;
    this.#engines = engines;
    this.#onAnswer = onAnswer;
    this.#requester = new Requester(
      (fields, signal) => this.#ask(send, fields, signal),
      (answer) => this.#receive(answer),
    );
  }

  /** `value` is that of the inputs. */
  request(value, { typing }) {
    this.land = null;
    this.#engine = value.engine;
    // Someone who is typing keeps the run that they have until the new one is whole.
    this.#showAt = typing ? Infinity : performance.now() + PATIENCE_MS;
    this.#setStatus("pending");
    this.#stepper.element.dataset.waiting = this.#engines.waitingFor(value.engine);
    this.#requester.request(requestFor(value), { typing, queue: value.engine });
  }

  /** Show nothing until the next request. `status` is `"pending"`, or `"live"` for a stream. */
  hold(status) {
    this.#engine = this.#place = null;
    this.#setStatus(status);
  }

  async #ask(send, fields, signal) {
    if (fields.source.length < IN_PARTS_FROM) return send(fields);
    let timer = null;
    const onPart = (parts) => {
      const wait = this.#showAt - performance.now();
      clearTimeout(timer);
      if (wait < Infinity && this.#isWorthShowing(parts)) {
        timer = setTimeout(() => signal.aborted || this.#fill(parts), wait);
      }
    };
    return await traceInParts(fields, { signal, onPart }).finally(() => clearTimeout(timer));
  }

  /** Drawing a run takes as long as making some thousands of its steps. */
  #isWorthShowing({ stepsToCome }) {
    return this.#stepper.element.dataset.status === "filling" || stepsToCome > WORTH_SHOWING_STEPS;
  }

  #fill({ soFar, progress }) {
    if (this.#engine === null) return;
    const { cursor, element } = this.#stepper;
    const isFirst = element.dataset.status !== "filling";
    this.#place ??= { run: cursor.run, index: cursor.index, atEnd: cursor.atEnd };
    cursor.open(soFar, isFirst ? 0 : cursor.index);
    element.dataset.waiting = `Reading the rest… ${Math.floor(100 * progress)}%`;
    if (isFirst) this.#setStatus("filling");
    this.#showAt = performance.now() + REDRAW_MS;
  }

  #receive({ trace, run = trace && new Run(trace), ...refusal }) {
    if (this.#engine === null) return;
    if (run) this.#show(run);
    this.#place = null;
    this.#setStatus(run ? "current" : "stale");
    this.#onAnswer({ run, ...refusal });
  }

  #show(run) {
    const { cursor, element } = this.#stepper;
    this.#engines.hasRun(this.#engine, run.trace);
    const hasBegunToStep = element.dataset.status === "filling" && cursor.index > 0;
    if (hasBegunToStep) cursor.open(run, cursor.index);
    else cursor.open(run, this.land ? this.land(run) : samePlace(this.#place ?? cursor, run));
  }

  #setStatus(status) {
    const { element, cursor } = this.#stepper;
    element.dataset.status = status;
    element.classList.toggle("blank-slate", !cursor.run);
    element.setAttribute("aria-busy", status === "pending" || status === "filling");
  }
}
