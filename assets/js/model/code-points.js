import { countWhile } from "../lib/search.js";

/** A string addressed by code point, as traces are, rather than by UTF-16 unit. */
export class CodePoints {
  #text;
  #astral = []; // The offset of each code point that takes two units.

  constructor(text) {
    this.#text = text;
    for (const match of text.matchAll(/[\u{10000}-\u{10ffff}]/gu)) {
      this.#astral.push(match.index - this.#astral.length);
    }
    this.length = text.length - this.#astral.length;
  }

  slice(start, end) {
    return this.#text.slice(this.#unit(start), this.#unit(end));
  }

  /** The offset of the code point that begins at a UTF-16 `unit`. */
  offsetOf(unit) {
    return unit - countWhile(this.#astral.length, (i) => this.#astral[i] + i < unit);
  }

  #unit(offset) {
    return offset + countWhile(this.#astral.length, (i) => this.#astral[i] < offset);
  }
}
