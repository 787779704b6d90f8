/** The top bar: the name, the pickers, help and theme. */

import { h } from "../lib/dom.js";
import { icon, iconButton } from "../lib/icons.js";
import { shortcutList } from "../stepper/keys.js";
import { themeButton } from "./theme.js";

export function header(pickers, historyButton) {
  const name = h(
    "div",
    {},
    h("h1", {}, "Chunkscope"),
    h("p", {}, "Step through a tool-call parser, chunk by chunk"),
  );
  return h(
    "header.masthead",
    {},
    h("div.brand", {}, icon("logo"), name),
    h("div.pickers", {}, pickers),
    h("div.utilities", {}, historyButton, help(), themeButton()),
  );
}

function help() {
  const card = h(
    "div.help",
    { popover: true, role: "dialog", "aria-label": "Keys" },
    h("h2", {}, "Keys"),
    shortcutList(),
    h(
      "p.muted",
      {},
      "On the tape, click a chunk to go to its step, and Alt-click to add or remove a cut.",
    ),
  );
  const button = iconButton("keys", "Keyboard shortcuts");
  button.popoverTargetElement = card;
  return [button, card];
}
