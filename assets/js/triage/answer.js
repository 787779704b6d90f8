/** The diagnosis, the result on each release, and the release that fixed it. */

import { h } from "../lib/dom.js";
import { causeLabel, toneOf } from "../stepper/lead.js";
import { redrawn } from "./redraw.js";
import { canBeShown } from "./triage.js";

const ROLES = { reported: "reporter's", newest: "newest" };

export function answerView(triage, engines, onStep) {
  const part = (element, pick, draw) =>
    redrawn(element, triage, ({ answer }) => answer && pick(answer), draw);
  const open = (run) => {
    triage.show(run);
    onStep();
  };
  const diagnosis = h("div.diagnosis", {
    role: "status",
    "data-testid": "triage-summary",
  });
  return [
    part(diagnosis, ({ summary, cause }) => ({ summary, cause }), sentence),
    part(
      h("ul.triage-runs", { "data-testid": "triage-runs" }),
      ({ runs }) => runs.map((run) => ({ ...run, isShown: triage.isShown(run) })),
      (runs) => runs.map((run) => runRow(run, engines.whyNotRun(run.verdict), open)),
    ),
    part(
      h("p", { "data-testid": "triage-fix" }),
      ({ fixed_in, history, summary }) => ({ fixed_in, history, summary }),
      fix,
    ),
    part(
      h("ul.setup-findings", { "data-testid": "triage-findings" }),
      ({ findings, summary }) => findings.map((each) => unsaid(each, summary)),
      (said) => said.map(({ cause, words }) => words && h("li", {}, causeLabel(cause), words)),
    ),
  ];
}

/** Never green: a report says that something went wrong, whether or not we can show it. */
function sentence({ summary, cause }) {
  const tone = cause === "parser" ? "dropped" : cause ? "held" : "argument";
  return h("p", { "data-tone": tone }, causeLabel(cause), summary);
}

function runRow(run, notRun, open) {
  const { roles, label, verdict, step, summary, isShown } = run;
  const words = step === null ? "Step through" : `Go to step ${step + 1}`;
  const attributes = {
    type: "button",
    title: summary,
    "aria-label": `${words} in ${label}`,
    onclick: () => open(run),
  };
  const tone = notRun ? "marker" : toneOf(run);
  return h(
    "li",
    { "data-roles": roles.join(" "), "data-verdict": verdict, "aria-current": isShown && "true" },
    h(
      "span",
      {},
      h("b", {}, label),
      h("span.muted", {}, ` ${roles.map((role) => ROLES[role] ?? role).join(", ")}`),
    ),
    h("span.badge", { "data-tone": tone }, notRun ?? verdict),
    canBeShown(run) && h("button.action", attributes, words),
    !canBeShown(run) && verdict !== "missing" && h("p.muted", {}, summary),
  );
}

function fix({ fixed_in, history, summary }) {
  if (history) return !summary.includes(history) && history;
  return fixed_in && `Fixed in ${fixed_in}.`;
}

/** What a finding says beyond the summary. */
function unsaid({ cause, message, remedy }, summary) {
  const words = [message, remedy].filter((each) => each && !summary.includes(each)).join(" ");
  return { cause, words };
}
