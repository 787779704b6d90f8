/** What the parser has not sent: the closers that it owes, and the input that it holds back. */

import { fill, h, panel, scroller } from "../lib/dom.js";
import { caption, readout, setReadout } from "./readout.js";

export function withheldPanel(cursor) {
  const suffix = readout("step-withheld");
  const held = readout("step-held");
  const reason = h("p.reason", { "data-testid": "step-held-reason" });
  suffix.classList.add("owed");
  held.classList.add("waiting");
  cursor.watch((step, run) => {
    setReadout(suffix, step.withheld, "nothing is owed");
    setReadout(held, heldText(step, run), "nothing is held");
    fill(reason, step.heldReason);
  });
  const body = scroller(
    "Suffix and held text",
    caption("Suffix", h("span", {}, "would close the JSON")),
    suffix,
    caption("Held text", h("span", {}, "read, not yet sent")),
    held,
    reason,
  );
  return panel("withheld", "Withheld", null, body);
}

function heldText({ heldFrom, heldText, end }, run) {
  if (heldText) return heldText;
  return heldFrom === undefined ? undefined : run.text.slice(heldFrom ?? end, end);
}
