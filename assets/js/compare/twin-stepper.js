/** Two runs on one cursor, and the first point at which they conflict. */

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { Alignment } from "../model/alignment.js";
import { Cursor } from "../model/cursor.js";
import { Run } from "../model/run.js";
import { handleKey } from "../stepper/keys.js";
import { watchLinks } from "../stepper/links.js";
import { Player } from "../stepper/player.js";
import { transport } from "../stepper/transport.js";
import { sideView } from "./side-view.js";

export const SIDES = ["left", "right"];

export class TwinStepper {
  cursor = new Cursor();
  player = new Player(this.cursor);
  #outcome = h("div.outcome", { "data-testid": "conflict" });
  #following = false;

  /** `onOpen(side, step)` asks for one side, 0 or 1, in the Debug stepper. */
  constructor(onOpen) {
    const sides = SIDES.map((name, side) => sideView(name, (step) => onOpen(side, step)));
    const controls = transport(this.cursor, this.player);
    for (const part of controls.querySelectorAll("[data-testid]")) {
      part.dataset.testid = `compare-${part.dataset.testid}`;
    }
    const offset = h("span.counter", { "data-testid": "compare-offset" });
    controls.querySelector(".counter").after(offset);
    this.element = h(
      "div.stepper.twin",
      { "data-testid": "comparison", tabindex: 0, role: "group", "aria-label": "Both runs" },
      h("section.panel.both", {}, this.#outcome, controls),
      sides.map(({ element }) => element),
    );
    this.element.addEventListener("keydown", (event) => this.handleKey(event));
    this.cursor.watch((position, { runs }) => {
      fill(offset, "offset ", h("b", {}, position.offset));
      this.#following = true;
      sides.forEach(({ cursor }, side) => cursor.open(runs[side], position.pair[side]));
      this.#following = false;
    });
    sides.forEach(({ cursor }, side) => cursor.watch(({ index }) => this.#lead(side, index)));
    this.cursor.watch(watchLinks(this.element));
  }

  /** Opens at the conflict, or at the end if there is none. */
  open({ left, right, conflict }) {
    const both = new Alignment([new Run(left), new Run(right)]);
    const position = conflict ? both.reaching(conflict.steps) : both.last;
    this.#outcome.classList.toggle("conflicting", Boolean(conflict));
    fill(this.#outcome, conflict ? this.#conflict(conflict, position) : agreement());
    this.cursor.open(both, position);
  }

  handleKey(event) {
    handleKey(event, this);
  }

  /** A click on one side's tape or message moves both. */
  #lead(side, index) {
    if (!this.#following) {
      this.cursor.moveTo(this.cursor.run.reaching(side ? [0, index] : [index, 0]));
    }
  }

  #conflict({ message, offset }, position) {
    const onclick = () => this.cursor.moveTo(position);
    return [
      icon("warning"),
      h("p", { tabindex: 0 }, h("b", {}, `They conflict at offset ${offset}. `), message),
      h("button.btn", { type: "button", onclick }, "Go to the conflict"),
    ];
  }
}

function agreement() {
  const sentence =
    "Neither sends anything that the other contradicts, though one may send it later.";
  return [icon("check"), h("p", { tabindex: 0 }, h("b", {}, "No conflict. "), sentence)];
}
