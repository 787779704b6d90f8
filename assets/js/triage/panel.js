/** The triage under the paste box: the answer, and then what it rests on. Only a report has it. */

import { h, panel } from "../lib/dom.js";
import { Stream } from "../page/stream.js";
import { answerView } from "./answer.js";
import { evidenceView } from "./evidence.js";
import { placeButton } from "./places.js";
import { progressView } from "./progress.js";
import { setupForm } from "./setup-form.js";
import { takeaways } from "./takeaways.js";
import { Triage } from "./triage.js";

export function startTriage({ inputs, session, engines }) {
  return new Triage({ inputs, session, engines, stream: new Stream("triage") });
}

/** Put the panel in the `column` of inputs. While it is shown, the run's notes are at its foot. */
export function addTriage(triage, { root, column, messages, inputs, engines, views }) {
  const { notes } = messages;
  const [source, tools] = [".source", ".tools"].map((box) => column.querySelector(box));
  const place = (where) => placeButton(where, triage, source.querySelector("textarea"));
  const body = h(
    "div.triage-body",
    {},
    answerView(triage, engines, views.stepOn),
    progressView(triage, engines, messages.error),
    setupForm(triage, { inputs, engines, place, toolsArea: tools.querySelector("textarea") }),
    evidenceView(triage, { inputs, place, said: notes }),
  );
  const element = panel("triage", "Triage", takeaways(triage), body);
  element.dataset.testid = "triage";
  const show = () => {
    element.hidden = !triage.asked || triage.answer?.is_report === false;
    element.dataset.status = triage.isBusy ? "running" : "done";
    root.classList.toggle("triaging", !element.hidden);
    const holder = element.hidden ? source : element;
    if (notes.parentNode !== holder) holder.append(notes);
  };
  triage.watch(show);
  show();
  tools.before(element);
  for (const type of ["pointerdown", "keydown"]) {
    views.element.addEventListener(type, () => triage.letBe());
  }
}
