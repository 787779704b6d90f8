/** The lessons to choose from. */

import { fill, h } from "../lib/dom.js";
import { asker } from "./asking.js";

const INTRODUCTION = "A model writes its tool calls as plain text, a few characters at a time. " +
  "The server's parser turns each chunk into a delta for the client, and can never take one back. " +
  "Each lesson shows one thing that follows from this, most in about a minute.";

export function lessonList({ send, onLesson, onDefinitionLesson }) {
  const cards = h("div.lesson-cards");
  const card = ({ title, summary }, index, onclick) =>
    h(
      "button.panel",
      { type: "button", onclick },
      h("span.number", {}, `${index + 1}`),
      h("b", {}, title),
      h("span.muted", {}, summary),
    );
  const { problem, ask } = asker(send, ({ lessons, definition_lesson: last }) =>
    fill(
      cards,
      lessons.map((lesson, index) => card(lesson, index, () => onLesson(lessons, index))),
      card(last, lessons.length, onDefinitionLesson),
    ));
  ask({ view: "index" });
  return { element: h("div.lessons", {}, h("p.lead", {}, INTRODUCTION), problem, cards) };
}
