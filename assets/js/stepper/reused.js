/** Elements that are rewritten from step to step. Making hundreds afresh would take several frames. */

import { setAttribute } from "../lib/dom.js";
import { linked } from "./links.js";

/** For each class of part, those that were dropped and can be used again. */
const SPARES = new Map();

/** Add or drop `parts`, whose elements are the last children of `parent`, until there are `count`. */
export function resize(parts, count, parent, Part) {
  if (parts.length === count) return;
  if (!SPARES.has(Part)) SPARES.set(Part, []);
  const spares = SPARES.get(Part);
  while (parts.length > count) {
    spares.push(parts.pop());
    spares.at(-1).element.remove();
  }
  while (parts.length < count) {
    parts.push(spares.pop() ?? new Part());
    parent.appendChild(parts.at(-1).element);
  }
}

/** Linked to the input that its `ranges()` gives. It touches the DOM only for what has changed. */
export class Span {
  element = linked(document.createElement("span"), () => this.ranges());
  #attributes = {};
  #node = null;
  #text = "";

  set(name, value) {
    if (this.#attributes[name] === value) return;
    setAttribute(this.element, name, this.#attributes[name] = value);
  }

  set text(text) {
    if (text === this.#text) return;
    this.#node ??= this.element.appendChild(new Text());
    this.#node.data = this.#text = text;
  }
}
