/** Elements that are rewritten from step to step. Making hundreds afresh would take several frames. */

import { setAttribute } from "../lib/dom.js";
import { linked } from "./links.js";

/** Add or drop `parts`, whose elements are the last children of `parent`, until there are `count`. */
export function resize(parts, count, parent, Part) {
  while (parts.length > count) parts.pop().element.remove();
  while (parts.length < count) {
    parts.push(new Part());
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
