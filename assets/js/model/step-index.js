/** The steps at which each kind of thing happens, gathered in one pass that a live run can resume. */

import { Client } from "./client.js";

const STICKY_KEYS = ["state", "stack", "withheld_suffix", "held_from", "held_reason", "held_text"];

export class StepIndex {
  client = new Client();
  changes = Object.fromEntries(STICKY_KEYS.map((key) => [key, []]));
  moveSteps = [];
  /** A `busy` step does more than pass its text through. */
  stops = { state: this.changes.state, delta: [], log: [], call: [], busy: [] };
  #count = 0;

  /** Take in those of `steps` that are new. */
  catchUp(steps) {
    for (; this.#count < steps.length; this.#count++) this.#add(steps[this.#count], this.#count);
  }

  #add(step, index) {
    let changes = Boolean("moves" in step || step.logs);
    for (const key in step) {
      if (!STICKY_KEYS.includes(key)) continue;
      this.changes[key].push(index);
      changes = true;
    }
    if (typeof step.moves === "number" || step.moves?.length) this.moveSteps.push(index);
    if (step.logs?.length) this.stops.log.push(index);
    const startsCall = step.delta?.tool_calls?.some((call) => call.function?.name);
    if (startsCall) this.stops.call.push(index);
    if (!step.delta || startsCall || changes) this.stops.busy.push(index);
    if (!step.delta) return;
    this.stops.delta.push(index);
    this.client.receive(index, step.delta);
  }
}
