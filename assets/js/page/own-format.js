/** Starting a format of the user's own, from a registered one whose markers are to be renamed. */

import { basePicker } from "../define/starts.js";
import { h } from "../lib/dom.js";

/** `onStart` gets the definition's text. */
export function ownFormatStarter(inputs, formats, { onStart, onTemplate }) {
  const base = basePicker(formats, "own-base");
  const start = h("button.btn", { type: "button", onclick: () => onStart(base.dialect()) });
  const element = h(
    "div.sheet-foot",
    {},
    h("b", {}, "Model not listed?"),
    h("button.btn", { type: "button", onclick: onTemplate }, "Give its chat template"),
    h("span", {}, "or rename the markers of"),
    base.element,
    start,
  );
  const suggest = (trace) => {
    base.suggest(trace);
    start.textContent = inputs.value.definition ? "Replace my definition" : "Define it";
  };
  return { element, suggest };
}
