/** Hunting for a chunking that changes the result. Closing the dialog ends the hunt. */

import { dialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { huntReport } from "./hunt-report.js";
import { Stream } from "./stream.js";
import { requestFor, runningAgain } from "./inputs.js";

/** `onOpen` gets the change to the inputs that reproduces what was found. */
export function huntDialog(inputs, { engines, maxSeconds, onOpen }) {
  const stream = new Stream("hunt");
  const intro = h("p");
  const progress = h("progress", { "aria-label": "Time used" });
  const status = h("p.muted", { "data-testid": "hunt-status" });
  const problem = h("p.problem", { role: "alert", "data-testid": "hunt-error" });
  const result = h("div.hunt-result", { "data-testid": "hunt-result" });
  const insideMarkers = h("input", { type: "checkbox" });
  const seconds = h("input.entry", {
    type: "number",
    min: Math.min(1, maxSeconds),
    max: maxSeconds,
    step: "any",
    value: maxSeconds,
    required: true,
  });
  const again = h("button.btn", { type: "submit" }, "Hunt again");
  const stop = h("button.btn", { type: "button", onclick: () => end("Stopped") }, "Stop");
  const stepThrough = h("button.btn.primary", { type: "button", onclick: show }, "Step through it");
  const form = h(
    "form.sheet-foot",
    { onsubmit: (event) => (event.preventDefault(), start()) },
    h("label", {}, insideMarkers, "Also cut inside markers (synthetic)"),
    h("label", { title: `A hunt may take ${maxSeconds} s at most` }, "Seconds", seconds),
    h("div.buttons", {}, stop, again, stepThrough),
  );
  const body = h("div.hunt-body", {}, intro, progress, status, problem, result);
  const element = dialog("hunt", "Hunt for a chunking that changes the result", body, form);
  element.addEventListener("close", () => element.open || stream.stop());
  let latest = null;

  function start() {
    latest = null;
    setRunning(true);
    progress.removeAttribute("value");
    fill(status, engines.waitingFor(inputs.value.engine));
    fill(problem);
    fill(result);
    const budget = seconds.valueAsNumber || maxSeconds;
    const whole = requestFor({ ...inputs.value, ...runningAgain(inputs.value), cut_after: null });
    const fields = { ...whole, budget, inside_markers: insideMarkers.checked };
    stream.start(fields, receive, () => end(latest?.done ? "Finished" : "Stopped"));
  }

  function receive({ report, error }) {
    if (error) return fill(problem, error);
    latest = report;
    progress.value = report.seconds / report.budget;
    fill(status, `Trying ${report.phase}: ${report.seconds.toFixed(1)} s of ${report.budget} s`);
    fill(result, huntReport(report));
  }

  function end(word) {
    stream.stop();
    setRunning(false);
    progress.value = latest?.done ? 1 : progress.value;
    fill(status, latest ? `${word} after ${latest.seconds.toFixed(1)} s.` : `${word}.`);
    if (latest?.found) stepThrough.focus();
  }

  function setRunning(running) {
    element.ariaBusy = running;
    stop.hidden = !running;
    again.hidden = insideMarkers.disabled = seconds.disabled = running;
    stepThrough.hidden = running || !latest?.found;
  }

  function show() {
    element.close();
    onOpen({ chunking: latest.chunking });
  }

  function open() {
    fill(
      intro,
      "Cuts your text in many ways, large chunks first, until what ",
      h("b", {}, engines.title(inputs.value.engine)),
      " streams differs from its own non-streaming result. Then it looks for the fewest cuts.",
    );
    element.showModal();
    start();
  }

  return { element, open };
}
