/** Starting a stream. The dialog stays until the first step, so a refusal is shown by its form. */

import { dialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { liveForm } from "./live-form.js";

export function liveDialog(live, catalog) {
  const { elements, read } = liveForm(catalog);
  const problem = h("p.problem", { role: "alert", "data-testid": "live-error" });
  const status = h("p.muted", { role: "status" });
  const start = h("button.btn.primary", { type: "submit" }, "Start");
  const cancel = h("button.btn", { type: "button", hidden: true, onclick: giveUp }, "Cancel");
  const form = h(
    "form",
    { onsubmit: submit },
    h("div.live-body", {}, elements, problem),
    h("div.sheet-foot", {}, status, cancel, start),
  );
  const element = dialog("live", "Stream into the stepper", form);
  element.addEventListener("close", () => element.open || live.running || giveUp());
  live.watch((running) => {
    if (!running) return;
    setWaiting(false);
    element.close();
  });

  function submit(event) {
    event.preventDefault();
    setWaiting(true);
    live.start(read(), (fault) => {
      setWaiting(false);
      fill(problem, fault);
    });
  }

  function giveUp() {
    live.stop();
    setWaiting(false);
  }

  function setWaiting(waiting) {
    start.hidden = waiting;
    cancel.hidden = !waiting;
    fill(problem);
    fill(status, waiting && "Waiting for the first token…");
  }

  return { element, open: () => element.showModal() };
}
