/** The fields that take the number of a step or an offset, and go there on Enter. */

import { h } from "../lib/dom.js";
import { withCommas } from "../lib/text.js";

/** `onAnswer` gets a sentence if there is no such place, and otherwise `null`. */
export function goToFields(cursor, onAnswer) {
  const field = (name, range, go) => {
    const input = h("input", {
      type: "text",
      inputmode: "numeric",
      enterkeyhint: "go",
      placeholder: name,
      "aria-label": `Go to ${name}`,
      "data-testid": `go-to-${name}`,
      autocomplete: "off",
    });
    const onsubmit = (event) => {
      event.preventDefault();
      const [least, most] = range(cursor.run);
      const number = Number(/^\d+$/.exec(input.value.replace(/[\s,]/g, ""))?.[0]);
      const exists = least <= number && number <= most;
      if (exists) go(number);
      onAnswer(exists ? null : `The ${name}s are ${least} to ${withCommas(most)}.`);
    };
    // A phone's keypad for numbers may have no Enter, so leaving the field counts too.
    input.addEventListener("change", (event) => input.value && onsubmit(event));
    return h("form", { onsubmit }, input);
  };
  return h(
    "div.go-to",
    {},
    h("span.muted", {}, "Go to"),
    field("step", (run) => [1, run.steps.length], (step) => cursor.moveTo(step - 1)),
    field("offset", (run) => [0, run.text.length], (offset) => cursor.moveToOffset(offset)),
  );
}
