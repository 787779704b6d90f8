/** The sentences that lead a run: what went wrong, whose fault it is, and what to do. */

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

const CAUSES = new Map([["model", "model"], ["parser", "parser"], ["setup", "set-up"]]);
const NO_VERDICT = "This trace was saved without a verdict. Run it again to get one.";

export function isAllClear({ verdict, findings }) {
  return verdict === "sound" && !findings?.length;
}

/** Green is only for an all-clear. A sound engine's findings are about the model's output. */
export function toneOf({ verdict, findings }) {
  if (isAllClear({ verdict, findings })) return "content";
  if (verdict === "faulty" || verdict === "failed") return "dropped";
  return verdict === "sound" ? "held" : "argument";
}

export function causeLabel(cause) {
  return CAUSES.has(cause) && [h("span.cause", {}, CAUSES.get(cause)), " "];
}

/** It is hidden while there is nothing to say but what the findings' panel says. */
export function lead(cursor) {
  const element = h("div.run-lead", { "data-testid": "lead", hidden: true });
  cursor.watchRun(({ trace, findings, live }) => {
    element.hidden = live || isAllClear(trace);
    element.dataset.tone = toneOf(trace);
    element.dataset.verdict = trace.verdict ?? "";
    const leading = findings[trace.leading_finding];
    const onclick = () => cursor.moveTo(leading.step);
    fill(
      element,
      !element.hidden && [
        icon("warning"),
        h("p", {}, trace.summary ?? NO_VERDICT),
        leading &&
        h("button.action", { type: "button", onclick }, `Go to step ${leading.step + 1}`),
      ],
    );
  });
  return element;
}
