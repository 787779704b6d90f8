/** One field of the client's message, as it stood at a step. Each recent piece leads to its step. */

import { fill, h } from "../lib/dom.js";
import { countUpTo } from "../lib/search.js";
import { elision, tail } from "../lib/text.js";
import { resize, Span } from "./reused.js";

/** This bounds the DOM. Text from before the linked steps is shown, but as one plain node. */
const LINKED_STEPS = 100;

export class FieldView {
  #hidden = h("span");
  #plain = new Text();
  #pieces = [];

  constructor(selector, onStep) {
    const onclick = ({ target }) => {
      const piece = this.#pieces.find(({ element }) => element === target);
      if (piece && getSelection().isCollapsed) onStep(piece.step);
    };
    this.element = h(selector, { onclick }, this.#hidden, this.#plain);
  }

  /** `key` names the part of a delta that adds to `field`. */
  draw(run, index, field, key) {
    const text = field.textAt(index);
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
