/** A modal card with a title. Escape, its button or a click outside closes it. */

import { h } from "./dom.js";
import { iconButton } from "./icons.js";
import { followVisiblePart } from "./frame.js";

export function dialog(name, title, ...children) {
  followVisiblePart();
  const close = iconButton("close", "Close", () => element.close());
  const element = h(
    `dialog.sheet.${name}`,
    { "aria-label": title, "data-testid": name, closedby: "any" },
    h("div.sheet-bar", {}, h("h2", {}, title), close),
    children,
  );
  return element;
}
