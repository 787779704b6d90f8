/** One run in the history: what it is, how it went, and what can be done with it. */

import { h } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { toneOf } from "../stepper/lead.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const MAX_NAME = 80;

/** Each of the `actions` gets the entry. */
export function runRow(entry, { isOpen, engines, actions }) {
  const { id, inputs, outcome, step, time, pinned } = entry;
  const button = (kind, label, attributes) =>
    h(
      `button.btn.${kind}`,
      { type: "button", onclick: () => actions[kind](entry), ...attributes },
      label,
    );
  const name = h("input.run-name", {
    type: "text",
    value: entry.name,
    placeholder: "Add a name",
    "aria-label": "Name",
    maxlength: MAX_NAME,
    oninput: () => actions.rename(entry, name.value.trim()),
  });
  const facts = [
    outcome?.format ?? inputs.format,
    outcome?.engine ?? engines.title(inputs.engine),
    step !== null && `step ${step + 1}`,
    inputs.stream && (inputs.stream.fault ? "broken stream" : "stream"),
    inputs.saved && "saved trace",
    WHEN.format(time),
  ];
  const summary = [
    h("code", {}, outcome?.line ?? entry.line),
    h(
      "span.run-facts",
      {},
      inputs.report ? badge("argument", "report") : verdict(outcome),
      entry.isUnsaved && badge("dropped", "not stored"),
      isOpen && h("b", {}, "open now"),
      h("span.muted", {}, facts.filter(Boolean).join(" · ")),
    ),
  ];
  return h(
    "li",
    { "data-run": id, "aria-current": isOpen && "true" },
    h("button.run-summary", { type: "button", onclick: () => actions.open(entry) }, summary),
    h(
      "div.run-actions",
      {},
      name,
      button("pin", "Pin", { "aria-pressed": `${pinned}` }),
      button("download", "Download"),
      button("delete", "Delete"),
    ),
  );
}

function verdict(outcome) {
  if (!outcome) return badge("marker", "not run");
  if (outcome.refused) return badge("marker", "could not run");
  const { verdict = "no verdict", findings } = outcome;
  const tone = toneOf({ verdict, findings: { length: findings } });
  return badge(tone, findings ? `${verdict}, ${counted(findings, "finding")}` : verdict);
}

function badge(tone, words) {
  return h("span.run-verdict", { "data-tone": tone }, words);
}
