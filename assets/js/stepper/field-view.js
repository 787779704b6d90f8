/** One field of the client's message, as it stood at a step. Any of its text leads to its step. */

import { fill, h } from "../lib/dom.js";
import { countUpTo } from "../lib/search.js";
import { elision, SHOWN_UNITS, tail } from "../lib/text.js";
import { hasSelection, rangeIn, unitClicked } from "../lib/text-ranges.js";
import { resize, Span } from "./reused.js";

/** This bounds the DOM. Text from before the linked steps is shown, but as one plain node. */
const LINKED_STEPS = 100;

export class FieldView {
  /** The range that shows the cursor's mark, if that is in this field and has arrived. */
  marked = null;
  #hidden = h("span");
  #plain = new Text();
  #pieces = [];
  #field = null;
  #shownFrom = 0;

  constructor(selector, onStep) {
    const onclick = (event) => {
      if (event.target.matches(".elision") || hasSelection(this.element)) return;
      const step = this.#stepClicked(event);
      if (step !== undefined) onStep(step, event);
    };
    this.element = h(selector, { onclick }, this.#hidden, this.#plain);
  }

  #stepClicked(event) {
    const piece = this.#pieces.find(({ element }) => element === event.target);
    if (piece) return piece.step;
    const unit = unitClicked(this.element, event);
    const skipped = this.#hidden.firstElementChild ? this.#shownFrom : 0;
    return unit === null ? undefined : this.#field.deref()?.stepSending(skipped + unit);
  }

  /** `key` names the part of a delta that adds to `field`. */
  draw(run, { index, mark }, field, key) {
    const arrived = field.textAt(index);
    const isMarked = mark?.field === field && mark.start < arrived.length;
    // A delta may be longer than what is shown of it.
    const text = isMarked && mark.step === index
      ? arrived.slice(0, mark.end + SHOWN_UNITS / 2)
      : arrived;
    const shownFrom = text.length - tail(text).length;
    const first = Math.max(field.countAt(index - LINKED_STEPS), countUpTo(field.ends, shownFrom));
    const startOf = (piece) => Math.max(shownFrom, field.ends[piece - 1] ?? 0);
    fill(this.#hidden, elision(text.slice(0, shownFrom)));
    const plain = text.slice(shownFrom, startOf(first));
    if (plain !== this.#plain.data) this.#plain.data = plain;
    const weakRun = new WeakRef(run); // A spare piece must not keep an old trace in memory.
    resize(this.#pieces, field.countAt(index) - first, this.element, Piece);
    this.#pieces.forEach((piece, i) => {
      piece.text = text.slice(startOf(first + i), field.ends[first + i]);
      piece.comesFrom(weakRun, field.steps[first + i], key);
      piece.set("class", piece.step === index ? "linked fresh" : "linked");
    });
    this.element.classList.toggle("shortened", text.length < arrived.length);
    this.#field = new WeakRef(field);
    this.#shownFrom = shownFrom;
    this.marked = isMarked && mark.start >= shownFrom
      ? rangeIn(this.element, mark.start - shownFrom, mark.end - shownFrom)
      : null;
  }
}

class Piece extends Span {
  comesFrom(weakRun, step, key) {
    this.run = weakRun;
    this.step = step;
    this.key = key;
  }

  ranges() {
    return this.run.deref()?.rangesOf(this.step, this.key) ?? [];
  }
}
