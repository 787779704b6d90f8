/** The tape: the input in its chunks, coloured by what became of each character. */

import { fill, h, oncePerFrame, panel, reveal, setAttribute } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { counted } from "../lib/text.js";
import { hasSelection } from "../lib/text-ranges.js";
import { DrawnWindow, windowAround } from "./tape-window.js";

const FATES = ["content", "reasoning", "name", "argument", "marker", "framing", "dropped"];

export class Tape {
  #cursor;
  #onCut;
  #run = null;
  #window = null;
  #drawn = new DrawnWindow();
  #before = h("div.tape-edge");
  #after = h("div.tape-edge");
  #current = null;
  #focal = null; // The element to keep in view.
  #cutButton = null;
  #strip = h(
    "div.strip",
    { "data-testid": "tape", onclick: (event) => this.#run.live || this.#click(event) },
    this.#before,
    this.#drawn.element,
    this.#after,
  );
  #scroll = oncePerFrame(() => this.#focal?.isConnected && reveal(this.#strip, this.#focal));

  /** `onCut(offset)` toggles a cut. Without it the tape offers no cutting. `search` is a `SearchBar`. */
  constructor(cursor, { onCut, footer, tools, search }) {
    this.#cursor = cursor;
    this.#onCut = onCut;
    if (onCut) this.#cutButton = cutButton(() => (this.cutting = !this.cutting));
    const extras = [tools, legend(), search?.button, this.#cutButton, search?.element];
    this.element = panel("tape", "Tape", extras, this.#strip, footer);
    cursor.watch((step, run) => this.#show(step, run));
    new ResizeObserver(this.#scroll).observe(this.#strip);
    // A live tape moves on between the press and the release, so the press counts.
    this.#strip.addEventListener("pointerdown", (event) => this.#run?.live && this.#click(event));
  }

  get cutting() {
    return this.element.classList.contains("cutting");
  }

  set cutting(on) {
    this.element.classList.toggle("cutting", on);
    this.#cutButton.setAttribute("aria-pressed", on);
  }

  /** A chunk may be longer than the window, which then shows its mark or else its end. */
  #show(step, run) {
    const mark = this.#inputMark?.step === step.index ? this.#inputMark : null;
    const [start, end] = mark ? [mark.start, Math.min(mark.end, step.end)] : [step.end, step.end];
    if (run !== this.#run || !this.#covers(step.index, start, end)) {
      this.#draw(run, end, step.index);
    }
    this.#mark(step);
    const marked = mark && this.#drawn.cells.find((cell) => cell.end >= mark.end);
    this.#focal = marked?.element ?? this.#current;
    this.#scroll();
  }

  get #inputMark() {
    const { mark } = this.#cursor;
    return mark?.field ? null : mark;
  }

  #covers(index, start, end) {
    return this.#drawn.chunk(index) && this.#window.start <= start && end <= this.#window.end;
  }

  #draw(run, offset, index) {
    const hadFocus = this.#strip.contains(document.activeElement);
    this.#run = run;
    this.#window = windowAround(run, offset, index);
    this.#drawn.draw(run, this.#window);
    const { start, end } = this.#window;
    const read = run.steps[run.last].end;
    const rest = read - end;
    const neverRead = rest <= 0 && run.text.length - read;
    this.element.classList.toggle("no-fates", !run.trace.spans);
    fill(this.#before, start > 0 && this.#pager(`… ${counted(start, "character")} before`, start));
    fill(
      this.#after,
      rest > 0 && this.#pager(`${counted(rest, "character")} after …`, end),
      neverRead > 0 && h("span.never-read", {}, `${counted(neverRead, "character")} never read`),
    );
    if (hadFocus) this.element.closest("[tabindex]").focus({ preventScroll: true });
  }

  /** A button that shows the neighbouring stretch and leaves the cursor where it is. */
  #pager(label, offset) {
    const onclick = () => {
      this.#draw(this.#run, offset, this.#run.stepReading(offset));
      this.#mark(this.#run.at(this.#cursor.index));
      const seam = this.#drawn.cells.find((cell) => cell.end > offset);
      if (seam) reveal(this.#strip, seam.element);
    };
    return h("button.pager", { type: "button", onclick }, label);
  }

  #mark({ index, end, heldFrom }) {
    const mark = this.#inputMark;
    for (const cell of this.#drawn.cells) {
      cell.set("data-marked", Boolean(mark) && cell.start < mark.end && mark.start < cell.end);
      const phase = cell.start >= end ? "unread" : cell.end > (heldFrom ?? end) ? "held" : "read";
      cell.set("data-phase", phase);
    }
    this.#makeCurrent(this.#drawn.chunk(index));
  }

  /** Only the current chunk is a tab stop, and focus travels with it. */
  #makeCurrent(chunk) {
    const previous = this.#current;
    if (chunk === previous) return;
    this.#current = chunk;
    if (chunk) markCurrent(chunk, true);
    if (previous === document.activeElement) chunk?.focus({ preventScroll: true });
    if (previous) markCurrent(previous, false);
  }

  #click(event) {
    const chunk = event.target.closest(".chunk");
    if (!chunk) return;
    if (this.#onCut && (this.cutting || event.altKey)) this.#cutNear(event, chunk);
    else if (!hasSelection(this.#strip)) this.#cursor.moveTo(Number(chunk.dataset.step));
  }

  /** Toggle the cut at the edge of a character that is nearest to the click. */
  #cutNear({ target, clientX }, chunk) {
    const index = Number(chunk.dataset.step);
    const whole = { start: this.#run.startOf(index), end: this.#run.steps[index].end };
    const { start, end } = this.#drawn.cells.find((cell) => cell.element === target) ?? whole;
    const box = target.getBoundingClientRect();
    const offset = clientX < box.left + box.width / 2 ? start : end;
    if (offset > 0 && offset < this.#run.text.length) this.#onCut(offset);
  }
}

function markCurrent(chunk, on) {
  setAttribute(chunk, "aria-current", on && "step");
  setAttribute(chunk, "tabindex", on && "0");
}

function cutButton(onclick) {
  const title = "Click between two characters to add or remove a cut. Alt-click works at any time.";
  return h(
    "button.btn",
    { type: "button", "aria-pressed": "false", title, onclick },
    icon("cut"),
    "Cut",
  );
}

function legend() {
  const fates = FATES.map((fate) => h(`li.fate-${fate}`, { "data-phase": "read" }, fate));
  const read = h("li.fate-unknown", { "data-phase": "read" }, "read");
  const phases = ["held", "unread"].map((phase) => h("li", { "data-phase": phase }, phase));
  return h("ul.legend", { "aria-label": "Legend" }, fates, read, phases);
}
