/** The Learn tab. Each view is built when it is first shown. */

import { fill, h } from "../lib/dom.js";
import { switcher } from "../page/controls.js";
import { formatPages } from "./format-pages.js";
import { gallery } from "./gallery.js";
import { lessonList } from "./lesson-list.js";
import { scoreboard } from "./scoreboard.js";
import { translator } from "./translator.js";

const VIEWS = [
  [lessonList, "Lessons"],
  [formatPages, "Formats"],
  [translator, "Translate"],
  [gallery, "Real bugs"],
  [scoreboard, "Scoreboard"],
];

export class LearnTab {
  element = h("div.learn");
  tools = switcher("Learn", VIEWS, (build) => this.#show(build));
  #context;
  #views = new Map();
  #build = lessonList;

  /** `onOpen(inputs, step)` shows other inputs in the stepper, and `onLesson(lesson)` starts one. */
  constructor(context) {
    this.#context = context;
  }

  /** What the keys move, if anything. */
  get stepper() {
    return this.#views.get(this.#build)?.stepper;
  }

  setShown(shown) {
    if (shown) this.#show(this.#build);
  }

  #show(build) {
    this.#build = build;
    if (!this.#views.has(build)) this.#views.set(build, build(this.#context));
    fill(this.element, this.#views.get(build).element);
  }
}
