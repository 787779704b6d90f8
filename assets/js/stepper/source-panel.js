/** The engine's own code, with the lines that ran for this step lit. */

import { fill, h, oncePerFrame, panel, scroller } from "../lib/dom.js";
import { Source, WHOLE } from "../model/source.js";
import { ending, labelOf, listing } from "./source-view.js";

const NOT_THE_SAME = "That did not give the same run, so its lines are not shown.";

export class SourcePanel {
  #cursor;
  #fetchLines;
  #run = null;
  #source = null;
  #step = null;
  #showsWhole = false;
  #ran = null;
  #views = [];
  /** The function that the user picked, which stays on show while it goes on running. */
  #picked = null;
  #picker = h("select", {
    "aria-label": "Function",
    "data-testid": "source-function",
    onchange: () => this.#pick(),
  });
  #place = h("code.source-place", { "data-testid": "source-place" });
  #whole = this.#toggle("Non-streaming", () => this.#draw(!this.#showsWhole));
  #larger = this.#toggle("Larger", () => this.#enlarge());
  #code = scroller("The function's source");
  #side = scroller("Its return and locals");
  #centre = oncePerFrame(() => this.#scrollToEnd());

  /** `fetchLines(step)` resolves to `{trace}` or `{error}`. It is left out where no server is. */
  constructor(cursor, fetchLines) {
    this.#cursor = cursor;
    this.#fetchLines = fetchLines;
    this.#code.dataset.testid = "source-code";
    const tools = [this.#picker, this.#place, this.#whole, this.#larger];
    this.element = panel(
      "engine-source",
      "Source",
      tools,
      h("div.source-parts", {}, this.#code, this.#side),
    );
    this.element.dataset.testid = "step-source";
    this.element.hidden = true;
    // It may be drawn while its tab is hidden.
    new ResizeObserver(this.#centre).observe(this.#code);
    cursor.watch((step, run) => this.#follow(step.index, run));
  }

  #toggle(label, onclick) {
    return h("button.action", { type: "button", "aria-pressed": "false", onclick }, label);
  }

  #follow(index, run) {
    if (run === this.#run && index === this.#step) return;
    if (run !== this.#run) {
      this.#source = run.trace.code ? new Source(run.trace) : null;
      this.#picked = null;
    }
    [this.#run, this.#step] = [run, index];
    this.element.hidden = !this.#source;
    if (!this.#source) return;
    const { wholeIsWrong, wrongStep, clueStep } = this.#source;
    if (index === wrongStep || index === clueStep) this.#picked = null;
    this.#draw(wholeIsWrong && index === (wrongStep ?? run.last));
  }

  #draw(showsWhole, problem = null) {
    this.#showsWhole = showsWhole;
    this.#whole.setAttribute("aria-pressed", showsWhole);
    const ran = this.#source.at(showsWhole ? WHOLE : this.#step);
    this.#views = ran?.views ?? [];
    this.#ran = ran;
    this.#picker.hidden = !this.#views.length;
    if (!this.#views.length) {
      fill(this.#place);
      fill(this.#side, this.#remarks());
      return fill(
        this.#code,
        ran ? h("p.muted", {}, "None of the engine's code ran here.") : this.#missing(problem),
      );
    }
    fill(this.#picker, groupsOf(this.#views));
    const kept = this.#views.findIndex((view) => keyOf(view) === this.#picked);
    this.#picker.value = Math.max(kept, 0);
    this.#show();
  }

  #pick() {
    this.#picked = keyOf(this.#views[this.#picker.value]);
    this.#show();
  }

  #show() {
    const view = this.#views[this.#picker.value];
    const place = `${view.file}:${view.frame?.line ?? view.first}`;
    fill(this.#place, place.split(/(?<=\/)/).map((part) => [part, h("wbr")]));
    fill(this.#code, h("div.source-lines", {}, listing(view)));
    fill(this.#side, this.#remarks(), ending(view));
    this.#side.scrollTop = 0;
    this.#centre();
  }

  /** What leads up to the end matters most, so that sits low in the box. */
  #scrollToEnd() {
    const box = this.#code;
    const line = ["[aria-current]", "[data-ran=new]", "[data-ran]"]
      .map((selector) => box.querySelector(selector)).find(Boolean);
    if (!line) return;
    const top = line.getBoundingClientRect().top - box.getBoundingClientRect().top;
    box.scrollTop += top - box.clientHeight * 0.6;
  }

  #remarks() {
    const { wrongStep, clueStep, wholeIsWrong } = this.#source;
    const remark = (...parts) => h("p.source-remark", {}, parts);
    const toClue = () => {
      this.element.closest(".stepper").focus({ preventScroll: true });
      this.#cursor.moveTo(clueStep);
    };
    return [
      this.#showsWhole && wholeIsWrong &&
      remark("The fault is in the non-streaming parse, shown here."),
      !this.#showsWhole && this.#step === wrongStep && clueStep !== null && remark(
        "This step sent nothing. ",
        h(
          "button.action",
          { type: "button", onclick: toClue },
          `The loss may begin at step ${clueStep + 1}`,
        ),
      ),
      this.#ran?.isCut && remark("Time ran out, so more lines ran than are lit."),
      this.#ran?.newIsUnsure &&
      remark("Not all earlier steps were traced: a new line may have run in one."),
      this.#ran?.printed.map(({ level, message }) => remark(h("b", {}, level), " ", message)),
    ];
  }

  #missing(problem) {
    const what = this.#showsWhole ? "the non-streaming parse" : "this step";
    const hung = this.#run.trace.failure?.kind === "timeout";
    const why = hung ? " A run that hangs has them only where it was stuck." : "";
    const onclick = ({ target }) => this.#fetch(target);
    return h(
      "p.muted",
      { "data-testid": "source-missing" },
      `The lines of ${what} were not recorded.${why} `,
      this.#fetchLines && !hung && h("button.action", { type: "button", onclick }, "Record them"),
      problem && ` ${problem}`,
    );
  }

  async #fetch(button) {
    const source = this.#source;
    this.element.closest(".stepper").focus({ preventScroll: true });
    button.replaceWith("Recording…");
    // The non-streaming parse is recorded with the last step.
    const { trace, error } = await this.#fetchLines(this.#showsWhole ? this.#run.last : this.#step);
    const problem = error ?? (source.add(trace) ? null : NOT_THE_SAME);
    if (source === this.#source) this.#draw(this.#showsWhole, problem);
  }

  #enlarge() {
    this.#larger.setAttribute("aria-pressed", this.element.classList.toggle("larger"));
  }
}

function keyOf({ file, name }) {
  return `${file} ${name}`;
}

function groupsOf(views) {
  const groups = new Map();
  views.forEach((view, value) => {
    const label = view.frame ? "Most telling" : view.file;
    if (!groups.has(label)) groups.set(label, h("optgroup", { label }));
    groups.get(label).append(h("option", { value }, labelOf(view)));
  });
  return [...groups.values()];
}
