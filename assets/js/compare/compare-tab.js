/** The Compare tab. Its views are built when first shown, and ask the server only while they are. */

import { fill, h } from "../lib/dom.js";
import { switcher } from "../page/controls.js";
import { Bisect } from "./bisect.js";
import { SideBySide } from "./side-by-side.js";
import { Verdicts } from "./verdicts.js";

const VIEWS = [[SideBySide, "Side by side"], [Verdicts, "Every engine"], [Bisect, "Every release"]];

export class CompareTab {
  element = h("div.compare");
  tools = switcher("Comparison", VIEWS, (View) => this.#pick(View));
  #context;
  #View = SideBySide;
  #views = new Map();
  #current = new Set(); // The views that have been asked about the inputs as they are now.
  #shown = false;

  /** `onOpen(patch, step)` changes the inputs and shows that step in the stepper. */
  constructor(context) {
    this.#context = context;
    context.inputs.watch((_, cause) => {
      this.#current.clear();
      this.#update(cause === "typing");
    });
  }

  /** What the keys move. */
  get stepper() {
    return this.#views.get(SideBySide).stepper;
  }

  setShown(shown) {
    this.#shown = shown;
    this.#update();
  }

  #pick(View) {
    this.#View = View;
    this.#update();
  }

  #update(typing = false) {
    if (!this.#shown) return;
    if (!this.#views.has(this.#View)) this.#views.set(this.#View, new this.#View(this.#context));
    const view = this.#views.get(this.#View);
    if (!view.element.isConnected) fill(this.element, view.element);
    if (!this.#current.has(view)) view.refresh(typing);
    this.#current.add(view);
  }
}
