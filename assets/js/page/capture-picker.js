/** Choosing among the replies in one paste. It is shown only when there are several. */

import { fill, h } from "../lib/dom.js";
import { option } from "./controls.js";
import { isSavedTrace } from "./sizes.js";

/** A longer list is no way to choose, and would be slow to draw. */
const MOST_LISTED = 1000;

export function capturePicker(inputs, cursor) {
  const select = h("select", {
    "data-testid": "capture",
    onchange: () => inputs.choose({ capture: select.value === "1" ? null : Number(select.value) }),
  });
  const row = h("label.option", { hidden: true }, "Capture", select);
  let count = 1;
  let counted = null; // A report may have no run, and the count of another text is not its own.
  cursor.watchRun(({ trace }) => {
    // A saved trace tells of the paste that it was made from, which is not here to choose from.
    count = isSavedTrace(inputs.value.source) ? 1 : trace.captures ?? 1;
    counted = inputs.value.source;
    show();
  });
  inputs.watch(({ source, report }, cause) => {
    if (report && source !== counted && cause !== "typing") count = 1;
    show();
  });

  /** A link may name a capture that is not there. It is listed, so that it can be left. */
  function show() {
    const chosen = inputs.value.capture ?? 1;
    const numbers = Array.from({ length: Math.min(count, MOST_LISTED) }, (_, i) => i + 1);
    if (!numbers.includes(chosen)) numbers.push(chosen);
    fill(select, numbers.map((n) => option(`${n}`, n <= count ? `${n} of ${count}` : `${n}`)));
    select.value = chosen;
    row.hidden = numbers.length < 2;
  }

  return row;
}
