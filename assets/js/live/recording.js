/** A live stream's answers, joined: the run so far, and the events that replay it. */

import { Run } from "../model/run.js";

const CUT_OFF = 'data: {"choices": [{"finish_reason": "length"}]}\n';
// A finish reason, or the last event of the Messages or Responses API.
const ENDED =
  /\[\{"finish_reason"|"type": "(message_stop|response\.(completed|incomplete|failed))"/;

export class Recording {
  #run = null;
  #events = "";

  /** Returns the run so far if the answer has new steps. */
  add({ recorded = "", trace, restart }) {
    this.#events += recorded;
    if (!trace) return null;
    return this.#run = restart ? new Run(trace, { live: true }) : this.#run.grownBy(trace);
  }

  /** The events so far. Unless they include a finish reason, the stream was cut off. */
  get source() {
    return ENDED.test(this.#events) ? this.#events : this.#events + CUT_OFF;
  }
}
