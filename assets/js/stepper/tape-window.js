/** Drawing a bounded stretch of the tape. */

import { h } from "../lib/dom.js";
import { clamp } from "../lib/search.js";
import { codePointNames, signFor } from "../lib/text.js";
import { cells } from "../model/cells.js";
import { resize, Span } from "./reused.js";

/** Together these bound the DOM, whatever the length of the input and of its chunks. */
const MAX_CHARACTERS = 600;
const MAX_STEPS = 300;
/** A text that does not fit is drawn again at every jump, so it gets only about a screenful. */
const MOVING_CHARACTERS = 400;

const PLAIN = { kind: "" };
const LOOKS = new Map();

/** The characters and steps to draw around `offset`, which `index` is the step for. */
export function windowAround(run, offset, index) {
  const size = run.text.length > MAX_CHARACTERS ? MOVING_CHARACTERS : MAX_CHARACTERS;
  const from = clamp(offset - size / 2, 0, Math.max(0, run.text.length - size));
  const to = Math.min(run.text.length, from + size);
  const earliest = clamp(index - MAX_STEPS / 2, 0, Math.max(0, run.last - MAX_STEPS));
  const first = Math.min(index, Math.max(earliest, from && run.stepReading(from)));
  const latest = to === run.text.length ? run.last : run.stepReading(to - 1);
  const last = Math.max(index, Math.min(earliest + MAX_STEPS, latest));
  return {
    first,
    last,
    start: Math.max(from, run.startOf(first)),
    end: Math.min(to, run.steps[last].end),
  };
}

/** The elements of one window, which are rewritten for the next. */
export class DrawnWindow {
  element = h("div.chunks");
  /** Each has its `element`, and the `start` and `end` of its text. */
  cells = [];
  #chunks = [];
  #first = 0;

  draw(run, { first, last, start, end }) {
    const byStep = Map.groupBy(cells(run, start, end), (cell) => cell.step);
    this.#first = first;
    resize(this.#chunks, last - first + 1, this.element, Chunk);
    this.#chunks.forEach((chunk, i) => chunk.draw(run, first + i, byStep.get(first + i) ?? []));
    this.cells = this.#chunks.flatMap((chunk) => chunk.cells);
  }

  /** The element for a step, if the window has it. */
  chunk(index) {
    return this.#chunks[index - this.#first]?.element;
  }
}

class Stretch extends Span {
  start = 0;
  end = 0;

  ranges() {
    return [[this.start, this.end]];
  }
}

class Chunk extends Stretch {
  cells = [];

  draw(run, index, pieces) {
    this.start = run.startOf(index);
    this.end = run.steps[index].end;
    const flush = index === run.flush ? " flush" : "";
    this.set("class", `linked chunk${flush}${index === run.trace.failure?.step ? " failed" : ""}`);
    this.set("data-step", index);
    resize(this.cells, pieces.length, this.element, Cell);
    this.cells.forEach((cell, i) => cell.draw(run, pieces[i]));
  }
}

class Cell extends Stretch {
  draw(run, { start, end, grapheme, continues }) {
    this.start = start;
    this.end = end;
    const { kind, sign, title } = continues
      ? continuation(run.text.slice(start, end), grapheme)
      : looksOf(grapheme);
    // A saved trace's fate may be any text, and must not bring classes of its own.
    const fate = /^[a-z]+$/.exec(run.fateAt(start) ?? "")?.[0] ?? "unknown";
    this.set("class", `linked cell fate-${fate} ${kind}`);
    this.set("data-sign", sign);
    this.set("title", title);
    this.text = continues ? "" : grapheme;
  }
}

function looksOf(grapheme) {
  if (!LOOKS.has(grapheme)) {
    const sign = signFor(grapheme);
    LOOKS.set(grapheme, sign ? { kind: "blank", sign, title: codePointNames(grapheme) } : PLAIN);
  }
  return LOOKS.get(grapheme);
}

function continuation(piece, grapheme) {
  return { kind: "continuation", title: `${codePointNames(piece)}, part of ${grapheme}` };
}
