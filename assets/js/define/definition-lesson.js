/** Leads through building a format in the real editor. The result decides when a step is done. */

import { fill, h } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { OWN } from "../page/inputs.js";

/** Whether the editor's `outcome` is the goal of step `at`, or of one after it. */
export function hasReached(steps, at, outcome) {
  const isMet = ({ goal }) =>
    Object.entries(goal).every(([key, value]) =>
      JSON.stringify(outcome[key]) === JSON.stringify(value)
    );
  // A sample alone does not show that the output is read as the steps before it want.
  const counts = (step, i) =>
    isMet(step) && (!step.goal.sample || steps.slice(0, i).findLast(isMet) === steps[i - 1]);
  return steps.some((step, i) => i >= at && counts(step, i));
}

function addition({ inside, keys }) {
  return [inside ? `Inside "${inside}", add ` : "Add ", h("code", {}, keys)];
}

export class DefinitionLesson {
  element = h("section.coach", {
    "aria-label": "Lesson",
    "data-testid": "definition-lesson",
    hidden: true,
  });
  #inputs;
  #lesson = null;
  #at = 0;
  #outcome = {};
  #isDone = false;

  constructor(inputs) {
    this.#inputs = inputs;
    inputs.watch(({ source, format }) => {
      if (source !== this.#lesson?.work.source || format !== OWN) this.element.hidden = true;
    });
  }

  /** The inputs are already the lesson's. */
  start(lesson) {
    this.#lesson = lesson;
    this.#outcome = {};
    this.element.hidden = false;
    this.#go(0);
  }

  /** `outcome` has the editor's `mistake`, or else its `sample` and the run's `spans`. */
  follow(outcome) {
    this.#outcome = outcome;
    if (this.element.hidden || this.#isDone === this.#reached) return;
    this.#show(this.element.contains(document.activeElement));
  }

  get #reached() {
    return hasReached(this.#lesson.steps, this.#at, this.#outcome);
  }

  #go(at) {
    this.#at = at;
    this.#show(true);
  }

  #show(takesFocus) {
    const { title, steps, ending } = this.#lesson;
    const [at, step] = [this.#at, steps[this.#at]];
    this.#isDone = this.#reached;
    const leave = () => (this.element.hidden = true);
    const solve = () => this.#inputs.choose({ definition: step.definition });
    const [label, onclick] = !step
      ? ["Finish", leave]
      : this.#isDone
      ? ["Next", () => this.#go(at + 1)]
      : ["Type it for me", solve];
    const kind = step && !this.#isDone ? "" : ".onward";
    const onward = h(`button.btn${kind}`, { type: "button", onclick }, label);
    const task = step && [h("span", {}, step.text), h("p.adds", {}, step.adds.map(addition))];
    const place = step ? `Step ${at + 1} of ${steps.length}` : "The end";
    fill(
      this.element,
      h("div.title", {}, h("span.muted", {}, place, this.#isDone && ": done"), h("b", {}, title)),
      h("div.says", { role: "status" }, task ?? ending),
      at > 0 && h("button.btn", { type: "button", onclick: () => this.#go(at - 1) }, "Back"),
      onward,
      iconButton("close", "Leave the lesson", leave),
    );
    if (takesFocus) onward.focus({ preventScroll: true });
  }
}
