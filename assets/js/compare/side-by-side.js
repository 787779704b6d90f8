/** Choosing two ways to run the inputs, and keeping their comparison up to date. */

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { Installer } from "../page/installer.js";
import { Requester } from "../page/requester.js";
import { requestFor } from "../page/inputs.js";
import { SideChoice } from "./side-choice.js";
import { SIDES, TwinStepper } from "./twin-stepper.js";

export class SideBySide {
  #context;
  #choices;
  #requester;
  #installer;
  #problem = h("div.problem", { role: "alert", "data-testid": "compare-error" });
  #chosen = false; // Until the user picks a side, the right one is our suggestion.

  constructor(context) {
    const { inputs, send, onOpen } = this.#context = context;
    const onChange = () => {
      this.#chosen = true;
      this.refresh();
    };
    this.#choices = SIDES.map((side) => new SideChoice(side, context, onChange));
    this.#requester = new Requester(send, (answer) => this.#receive(answer));
    this.stepper = new TwinStepper((side, step) =>
      onOpen(this.#choices[side].patch(inputs.value), step)
    );
    this.#installer = new Installer(context.engines, () => this.refresh());
    const choices = h("div.side-choices", {}, this.#choices.map(({ element }) => element));
    this.element = h(
      "div.side-by-side",
      {},
      choices,
      this.#problem,
      this.#installer.element,
      this.stepper.element,
    );
  }

  refresh(typing = false) {
    const { inputs: { value }, engines } = this.#context;
    if (!this.#chosen) this.#choices[1].set(this.#suggestion());
    const [left, right] = this.#choices.map((choice) => {
      const { source: _, ...settings } = requestFor({ ...value, ...choice.patch(value) });
      return settings;
    });
    for (const choice of this.#choices) choice.relist();
    this.#installer.offer(left.engine, right.engine);
    // The cut is a count of chunks, so it holds only while both sides have the page's chunks.
    const { chunking, format } = requestFor(value);
    if ([left, right].some((side) => side.chunking !== chunking || side.format !== format)) {
      left.cut_after = right.cut_after = null;
    }
    this.stepper.element.dataset.waiting = engines.waitingFor(left.engine, right.engine);
    this.#setStatus("pending");
    const queue = `${left.engine} ${right.engine}`;
    this.#requester.request({ source: value.source, left, right }, { typing, queue });
  }

  /** A real engine against ours where one is installed, and otherwise another chunking. */
  #suggestion() {
    const { inputs: { value }, engines, cursor } = this.#context;
    if (value.engine !== engines.reference) return { engine: engines.reference };
    const engine = engines.keys.find((key) => {
      const status = key !== engines.reference && engines.status(key);
      return status?.installed && status.formats.includes(cursor.run?.trace.format);
    });
    return engine ? { engine } : { chunking: value.chunking === "whole" ? "markers:4" : "whole" };
  }

  #receive({ error, ...comparison }) {
    fill(this.#problem, error && [icon("warning"), h("p", {}, error)]);
    if (!error) {
      const { inputs, engines } = this.#context;
      SIDES.forEach((side, i) => {
        engines.hasRun(this.#choices[i].patch(inputs.value).engine, comparison[side]);
      });
      this.stepper.open(comparison);
    }
    this.#setStatus(error ? "stale" : "current");
  }

  #setStatus(status) {
    const { element, cursor } = this.stepper;
    element.dataset.status = status;
    element.classList.toggle("blank-slate", !cursor.run);
    element.ariaBusy = status === "pending";
  }
}
