/** The run on show at a glance: what became of its text, and what the client ends up with. */

import { fill, h, panel, scroller } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { stepThrough } from "../learn/asking.js";
import { colouredText } from "../learn/sample.js";
import { toneOf } from "../stepper/lead.js";

/** The stepper is the place for more than this. */
const MAX_CHARACTERS = 1500;
const MAX_CALLS = 5;
const NO_OUTPUT = "Paste a model's output into Model output, or step through the sample.";

export function runPanel(onStep) {
  const body = scroller("The run as a whole");
  body.dataset.testid = "definition-run";
  const button = stepThrough("this run", onStep);
  const show = (run) => {
    button.hidden = !run?.trace.text;
    fill(body, button.hidden ? h("p.muted", {}, NO_OUTPUT) : summary(run));
  };
  const element = panel("current-run", "Your output", button, body);
  const markStale = (isStale) => {
    element.classList.toggle("stale", isStale);
    fill(element.querySelector("h2"), isStale ? "Your output, stale" : "Your output");
  };
  return { element, show, markStale };
}

function summary({ trace, text, findings }) {
  const { reasoning, content, tool_calls: calls } = trace.message ?? {};
  const row = (name, value) =>
    value && [h("dt", {}, name), h("dd", {}, h("code", {}, shortened(value)))];
  const call = (each) => row("call", `${each.name ?? ""} ${each.arguments}`);
  const more = (calls?.length ?? 0) - MAX_CALLS;
  const rows = [
    row("reasoning", reasoning && JSON.stringify(reasoning)),
    row("content", content && JSON.stringify(content)),
    calls?.length ? calls.slice(0, MAX_CALLS).map(call) : row("calls", "none"),
    more > 0 && row("and", counted(more, "more call")),
  ];
  const verdict = findings.length || trace.verdict !== "sound" ? trace.summary : null;
  return [
    verdict && h("p.said", { "data-tone": toneOf(trace) }, verdict),
    h(
      "div.run-columns",
      {},
      colouredText(piecesOf(text, trace.spans ?? [[text.length, "unknown"]])),
      h("div", {}, h("h3", {}, "The client gets"), h("dl", {}, rows)),
    ),
  ];
}

function piecesOf(text, spans) {
  const pieces = [];
  let start = 0;
  for (const [end, fate] of spans) {
    pieces.push([text.slice(start, Math.min(end, MAX_CHARACTERS)), fate]);
    if ((start = end) > MAX_CHARACTERS) return [...pieces, ["…", "unknown"]];
  }
  return pieces;
}

function shortened(text) {
  return text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text;
}
