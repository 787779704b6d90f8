/**
 * What a client has assembled from the deltas, at any step, without replaying them.
 *
 * A live run has no `message` to index into, so the pieces are joined here. They must come to the
 * message that Python assembles, and tests/js/test_deltas.py checks that they do.
 */

import { countUpTo } from "../lib/search.js";

const LONG_ARGUMENTS = 10_000;

/** One append-only field of the message: reasoning, content, or a call's arguments. */
class Field {
  text = "";
  steps = []; // The step that brought each piece.
  ends = []; // Where each piece ends in `text`, in UTF-16 units.
  #isJson = null;

  append(step, piece) {
    if (!piece) return;
    this.text += piece;
    this.#isJson = null;
    this.steps.push(step);
    this.ends.push(this.text.length);
  }

  /** How many pieces had arrived by `step`. */
  countAt(step) {
    return countUpTo(this.steps, step);
  }

  /** The step that brought the UTF-16 `unit` of `text`. */
  stepSending(unit) {
    return this.steps[countUpTo(this.ends, unit)];
  }

  textAt(step) {
    return this.text.slice(0, this.ends[this.countAt(step) - 1] ?? 0);
  }

  get isJson() {
    return this.#isJson ??= decodes(this.text);
  }
}

function decodes(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export class Client {
  reasoning = new Field();
  content = new Field();
  #calls = new Map();
  #callsInOrder = [];
  #callSteps = [];

  receive(step, delta) {
    this.reasoning.append(step, delta.reasoning);
    this.content.append(step, delta.content);
    for (const update of delta.tool_calls ?? []) {
      const call = this.#calls.get(update.index) ?? this.#open(step, update.index);
      call.id ||= update.id;
      call.name.append(step, update.function?.name);
      call.arguments.append(step, update.function?.arguments);
    }
  }

  /** Every field so far. Each keeps its place as more arrive. */
  get fields() {
    const ofCalls = this.#callsInOrder.flatMap((call) => [call.name, call.arguments]);
    return [this.reasoning, this.content, ...ofCalls];
  }

  /** Decode long arguments now, or the step that completes them would stall on it. */
  judgeLongCalls() {
    for (const call of this.#callsInOrder) {
      if (call.arguments.text.length > LONG_ARGUMENTS) call.arguments.isJson;
    }
  }

  /** The last `limit` calls that had begun by `step`, and how many came before them. */
  callsAt(step, limit) {
    const count = countUpTo(this.#callSteps, step);
    const earlier = Math.max(0, count - limit);
    return { earlier, calls: this.#callsInOrder.slice(earlier, count) };
  }

  #open(step, index) {
    const call = { index, name: new Field(), arguments: new Field() };
    this.#calls.set(index, call);
    this.#callsInOrder.push(call);
    this.#callSteps.push(step);
    return call;
  }
}
