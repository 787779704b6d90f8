/** The header's button for the format, which names the one in use and opens the list. */

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { AUTO, OWN } from "./inputs.js";

export function formatPicker(inputs, cursor, onOpen) {
  const name = h("b", { "data-testid": "format-name" });
  const show = () => {
    const { format } = inputs.value;
    const used = cursor.run?.trace.format;
    const prefix = format === OWN ? "your own" : format;
    name.textContent = used && [AUTO, OWN].includes(format) ? `${prefix}: ${used}` : prefix;
  };
  inputs.watch(show);
  cursor.watchRun(show);
  return h(
    "button.picker.format-picker",
    { type: "button", "aria-haspopup": "dialog", "data-testid": "format", onclick: onOpen },
    h("span", {}, "Format"),
    name,
    icon("search"),
  );
}
