/** What the Define tab shows until there is a definition to edit: the ways to begin one. */

import { h } from "../lib/dom.js";
import { basePicker, EMPTY } from "./starts.js";

const INTRODUCTION = "A format is a short JSON definition, from which the parser, the writer and " +
  "the grammars all follow. Edit one here, and watch the model's output being read as you type.";
const KEPT = "Starting again leaves your definition in the history.";

/** `onStart` gets a definition's text, and `onCopy` the name of a format. */
export function startPage(formats, { onStart, onCopy, onTemplate, onLesson, onResume }) {
  const base = basePicker(formats, "start-base");
  const button = (label, onclick) => h("button.btn", { type: "button", onclick }, label);
  const card = (title, words, ...controls) =>
    h("div.panel", {}, h("h2", {}, title), h("p.muted", {}, words), h("div.ways", {}, controls));
  const own = card("Your definition", KEPT, button("Go on editing", onResume));
  const cards = [
    own,
    card(
      "From a format",
      "Most new models change a few markers of a known format. A copy lets you change anything.",
      base.element,
      button("Rename its markers", () => onStart(base.dialect())),
      button("Copy all of it", () => onCopy(base.element.value)),
    ),
    card(
      "From a chat template",
      "The model's own template says how it writes calls, so the definition can be derived.",
      button("Give a template", onTemplate),
    ),
    card(
      "From nothing",
      "The editor says which key is missing next. The lesson takes about five minutes.",
      button("Take the lesson", onLesson),
      button("Start empty", () => onStart(EMPTY)),
    ),
  ];
  const element = h("div.starts", {}, h("p.lead", {}, INTRODUCTION), h("div.cards", {}, cards));
  const refresh = (definition, trace) => {
    own.hidden = !definition;
    base.suggest(trace);
  };
  return { element, refresh };
}
