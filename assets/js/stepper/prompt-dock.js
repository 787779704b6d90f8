/** The prompt that the run's chat template made, for a trace that has one. */

import { fill, h } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { elision, tail } from "../lib/text.js";

/** The end matters most, since the output goes on from there. The rest is a click away. */
const SHOWN_UNITS = 20_000;

export function promptText(prompt, testId) {
  const shown = tail(prompt, SHOWN_UNITS);
  const hidden = prompt.slice(0, prompt.length - shown.length);
  return h("pre.prompt-text", { "data-testid": testId }, elision(hidden), shown);
}

/** A button, and the card that it opens. Both hide for a trace that has no prompt. */
export function promptDock(cursor) {
  const body = h("div.panel-body", { tabindex: 0, role: "group", "aria-label": "Its text" });
  const close = iconButton("close", "Close the prompt", () => card.hidePopover());
  const card = h(
    "div.dock",
    { popover: "auto", role: "dialog", "aria-label": "Prompt" },
    h("div.panel-bar", {}, h("h2", {}, "The prompt before this output"), close),
    body,
  );
  const button = h("button.action.prompt-button", { type: "button", hidden: true }, "Prompt");
  button.popoverTargetElement = card;
  const show = () => {
    const { prompt } = cursor.run.trace;
    button.hidden = card.hidden = typeof prompt !== "string";
    if (card.hidden || !card.matches(":popover-open")) return;
    fill(body, promptText(prompt, "prompt"));
    body.scrollTop = body.scrollHeight;
  };
  card.addEventListener("toggle", show);
  cursor.watchRun(show);
  return [button, card];
}
