/** The test to download and the reply to copy. */

import { h } from "../lib/dom.js";
import { copyButton, download } from "../lib/export.js";
import { icon } from "../lib/icons.js";

export function takeaways(triage) {
  const onclick = () => download(triage.answer.test.name, triage.answer.test.text);
  const named = { type: "button", "aria-label": "Download the test", onclick };
  const test = h("button.btn", named, icon("download"), "Test");
  const reply = copier("reply", () => triage.answer.reply);
  triage.watch(() => {
    test.hidden = !triage.answer?.test;
    reply.hidden = !triage.answer?.done;
  });
  return h("div.buttons", {}, test, reply);
}

/** The text is out of sight, and there to be selected where the clipboard is forbidden. */
export function copier(noun, text) {
  const spare = h("pre.spare", { "aria-hidden": "true" });
  const button = copyButton(spare, `Copy ${noun}`, () => (spare.textContent = text()));
  button.append(` ${noun}`);
  return h("div.copier", {}, button, spare);
}
