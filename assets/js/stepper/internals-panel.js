/** What a real engine did inside one step: how it failed, what it logged, what it changed. */

import { fill, h, panel, scroller } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { caption } from "./readout.js";
import { stopButtons } from "./transport.js";

const FAILURES = {
  timeout: "hung",
  crash: "crashed",
  exception: "raised an exception",
  departure: "left the output",
};
const COMPILED = "unknown: a compiled parser shows only its deltas, errors and log";

export function internalsPanel(cursor) {
  const failure = h("div.problem", { "data-testid": "step-failure" });
  const logs = h("ol.logs", { "data-testid": "step-logs" });
  const changed = h("dl.changed", { "data-testid": "step-changed" });
  const nextLog = stopButtons(cursor, "log");
  const noLogs = h("span.aside", {}, "nothing logged or swallowed");
  const body = scroller(
    "Logs and attributes",
    failure,
    logs,
    caption("Attributes changed"),
    changed,
  );
  const element = panel("internals", "Inside the engine", [noLogs, nextLog], body);
  element.hidden = true;
  cursor.watch((step, run) => {
    element.hidden = !run.hasInternals;
    if (element.hidden) return;
    noLogs.hidden = run.stops.log.length > 0;
    nextLog.hidden = !noLogs.hidden;
    fill(failure, run.trace.failure && failureNote(cursor, run.trace.failure, step, run));
    fill(logs, step.logs.length ? step.logs.map(logLine) : lastLogged(step, run));
    const unfinished = run.trace.failure?.step === step.index;
    changed.dataset.placeholder = run.trace.engine.compiled
      ? COMPILED
      : unfinished
      ? "unknown: the step never ended"
      : "none at this step";
    fill(changed, Object.entries(step.changed).map(attribute));
  });
  return element;
}

function failureNote(cursor, { kind, message, step: failedAt }, step, run) {
  const verb = Object.hasOwn(FAILURES, kind) ? FAILURES[kind] : "failed";
  const note = (lead, ...rest) => [icon("warning"), h("p", {}, h("b", {}, lead), " ", rest)];
  if (failedAt === null) {
    return step.index === run.last && note(`The non-streaming parse ${verb}.`, message);
  }
  if (failedAt === step.index) {
    return note(
      `It ${verb} ${step.isFlush ? "at the end of the stream" : "on this chunk"}.`,
      message,
    );
  }
  const onclick = ({ target }) => {
    target.closest("[tabindex]").focus({ preventScroll: true });
    cursor.moveTo(failedAt);
  };
  const jump = h("button.action", { type: "button", onclick }, `Go to step ${failedAt + 1}`);
  return note(`It ${verb} later in this run.`, jump);
}

/** The cause of a finding is often logged a few steps before it. */
function lastLogged({ index }, run) {
  const earlier = run.nextStop("log", index, -1);
  if (earlier === undefined) return null;
  const { message } = run.at(earlier).logs.at(-1);
  return h("li.muted", {}, `Nothing logged here. Last, at step ${earlier + 1}: ${message}`);
}

function logLine({ level, message, file, line }) {
  const swallowed = level === "exception";
  return h(
    "li",
    { "data-tone": swallowed || /error|critical/i.test(level) ? "dropped" : "held" },
    h("b", {}, swallowed ? "swallowed" : level),
    " ",
    message,
    h("span.log-place", {}, `${file}:${line}`),
  );
}

function attribute([path, value]) {
  return h("div", {}, h("dt", {}, path), " ", h("dd", {}, value));
}
