/** What follows from the last definition that was right: its sample, its diagram and the run. */

import { fill, h, panel, scroller } from "../lib/dom.js";
import { stepThrough } from "../learn/asking.js";
import { colouredText, colourKey } from "../learn/sample.js";
import { statesPanel } from "../learn/states.js";
import { runPanel } from "./run-panel.js";

const WAITING = "The written sample, the states and your output appear here once the " +
  "definition has no mistake.";

export class Preview {
  #sample = h("div.slot", { "data-testid": "definition-sample" });
  #states = h("div.slot", { "data-testid": "definition-states" });
  #note = h("p.preview-note", { role: "status" });
  #panels;
  #run;
  #onSample;

  /** `onSample` gets the inputs that step through the sample. */
  constructor({ onSample, onStep }) {
    this.#onSample = onSample;
    this.#run = runPanel(onStep);
    this.#panels = h("div.preview-panels", {}, this.#run.element, this.#sample, this.#states);
    this.element = h("div.preview", {}, this.#note, this.#panels);
    this.clear();
  }

  /** For another definition, of which the last one's results would say nothing. */
  clear() {
    this.#panels.hidden = true;
    fill(this.#note);
  }

  show({ diagram, sample: { pieces, work, refusal } }) {
    const body = scroller(
      "A turn as this format writes it",
      refusal && h("p.said", { "data-tone": "held" }, refusal),
      work && [colouredText(pieces), colourKey(pieces)],
    );
    const button = work && stepThrough("the sample", () => this.#onSample(work));
    fill(this.#sample, panel("written", "Sample", button, body));
    fill(this.#states, statesPanel(diagram, this.#states.querySelector("select")?.value));
    this.#panels.hidden = false;
    this.#panels.classList.remove("stale");
    fill(this.#note);
  }

  showRun(run) {
    this.#run.show(run);
  }

  /** The run is also stale when it is refused for another reason, such as the tools. */
  markRunStale(isStale) {
    this.#run.markStale(isStale);
  }

  markStale() {
    this.#panels.classList.add("stale");
    fill(this.#note, this.#panels.hidden ? WAITING : "Stale: the last that worked");
  }
}
