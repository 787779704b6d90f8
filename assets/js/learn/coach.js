/** Leads through a lesson on the real stepper: a note at each stop, and one question. */

import { fill, h } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { visible } from "../lib/text.js";

export class Coach {
  element = h("section.coach", { "aria-label": "Lesson", "data-testid": "lesson", hidden: true });
  #cursor;
  #open;
  #lessons = [];
  #index = 0;
  #stops = [];
  #at = 0;

  /** `open(inputs, step)` shows other inputs in the stepper. */
  constructor(inputs, cursor, open) {
    this.#cursor = cursor;
    this.#open = open;
    inputs.watch(() => (this.element.hidden = true));
  }

  start(lessons, index) {
    const { work: inputs, notes, question } = lessons[index];
    // The question is asked one step early, after any note there.
    const stops = [...notes, { step: question.step - 1, question }];
    this.#stops = stops.sort((a, b) => a.step - b.step);
    [this.#lessons, this.#index] = [lessons, index];
    this.#open(inputs, this.#stops[0].step);
    this.element.hidden = false;
    this.#show(0);
  }

  #go(at) {
    this.#cursor.moveTo(this.#stops[at].step);
    this.#show(at);
  }

  #show(at, outcome = null) {
    const { text, question } = this.#stops[this.#at = at];
    const onward = this.#onward();
    const place = `Lesson ${this.#index + 1}, ${at + 1} of ${this.#stops.length}`;
    fill(
      this.element,
      h("div.title", {}, h("span.muted", {}, place), h("b", {}, this.#lessons[this.#index].title)),
      h("div.says", { role: "status" }, outcome ?? text ?? this.#ask(question)),
      at > 0 && h("button.btn", { type: "button", onclick: () => this.#go(at - 1) }, "Back"),
      onward,
      iconButton("close", "Leave the lesson", () => (this.element.hidden = true)),
    );
    (this.element.querySelector(".says button") ?? onward).focus({ preventScroll: true });
  }

  #onward() {
    const button = (label, onclick) => h("button.btn.onward", { type: "button", onclick }, label);
    if (this.#at + 1 < this.#stops.length) return button("Next", () => this.#go(this.#at + 1));
    if (this.#index + 1 === this.#lessons.length) {
      return button("Finish", () => (this.element.hidden = true));
    }
    return button("Next lesson", () => this.start(this.#lessons, this.#index + 1));
  }

  #ask(question) {
    const option = (text) =>
      h("button.btn", { type: "button", onclick: () => this.#answer(question, text) }, shown(text));
    return [h("b", {}, "What is emitted next?"), question.options.map(option)];
  }

  /** The trace decides what is right. */
  #answer({ step, why }, chosen) {
    this.#cursor.moveTo(step);
    const { content = "", reasoning = "", tool_calls = [] } = this.#cursor.run.steps[step].delta ??
      {};
    const emitted = reasoning + content +
      tool_calls.map((call) => call.function.arguments).join("");
    const verdict = chosen === emitted ? "Right." : ["Not quite: it is ", shown(emitted), "."];
    this.#show(this.#at, [h("b", {}, verdict), h("span", {}, why)]);
  }
}

function shown(text) {
  return text ? h("code", {}, visible(text)) : "nothing";
}
