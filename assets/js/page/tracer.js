/** Asking for the trace of the inputs, and putting the answer in the stepper. */

import { samePlace } from "../model/landing.js";
import { Run } from "../model/run.js";
import { requestFor } from "./inputs.js";
import { Requester } from "./requester.js";

export class Tracer {
  /** Picks the step of the run that was last asked for, in place of `samePlace`. */
  land = null;
  #stepper;
  #engines;
  #requester;
  #onAnswer;
  #engine = null; // The one that was last asked. While there is none, answers are ignored.

  /** `onAnswer` gets `{run}` once the whole run is on show, or else `{error, retry}`. */
  constructor({ stepper, engines, send }, onAnswer) {
    this.#stepper = stepper;
    this.#engines = engines;
    this.#onAnswer = onAnswer;
    this.#requester = new Requester(send, (answer) => this.#receive(answer));
  }

  /** `value` is that of the inputs. */
  request(value, { typing }) {
    this.land = null;
    this.#engine = value.engine;
    this.#setStatus("pending");
    this.#stepper.element.dataset.waiting = this.#engines.waitingFor(value.engine);
    this.#requester.request(requestFor(value), { typing, queue: value.engine });
  }

  /** Show nothing until the next request. `status` is `"pending"`, or `"live"` for a stream. */
  hold(status) {
    this.#engine = null;
    this.#setStatus(status);
  }

  #receive({ trace, error, retry }) {
    if (this.#engine === null) return;
    const run = trace && new Run(trace);
    if (run) this.#show(run);
    this.#setStatus(trace ? "current" : "stale");
    this.#onAnswer({ run, error, retry });
  }

  #show(run) {
    const { cursor } = this.#stepper;
    this.#engines.hasRun(this.#engine, run.trace);
    cursor.open(run, this.land ? this.land(run) : samePlace(cursor, run));
  }

  #setStatus(status) {
    const { element, cursor } = this.#stepper;
    element.dataset.status = status;
    element.classList.toggle("blank-slate", !cursor.run);
    element.setAttribute("aria-busy", status === "pending");
  }
}
