/** A verdict for every engine on the inputs, each shown as it is reached. */

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { counted } from "../lib/text.js";
import { Stream } from "../page/stream.js";
import { requestFor, withEngine } from "../page/inputs.js";
import { causeLabel, toneOf } from "../stepper/lead.js";

const TYPING_PAUSE_MS = 500;
const MAX_OTHER_FINDINGS = 3;

export class Verdicts {
  #context;
  #stream = new Stream("judge");
  #timer = null;
  #rows = new Map();
  /** For each engine with no verdict yet, what shows the share of its run that is done. */
  #waiting = new Map();
  #problem = h("div.problem", { role: "alert", "data-testid": "verdicts-error" });
  #list = h("ol.verdict-list", { "data-testid": "verdicts" });

  constructor(context) {
    this.#context = context;
    const intro =
      "Each engine reads your text in the same chunks, with its usual parsers for the format.";
    this.element = h("div.verdicts", {}, h("p.muted", {}, intro), this.#problem, this.#list);
  }

  refresh(typing = false) {
    this.#stream.stop();
    clearTimeout(this.#timer);
    fill(this.#problem);
    this.#list.ariaBusy = true;
    const { engines, inputs } = this.#context;
    const fields = requestFor(inputs.value);
    // The page's own release is judged too.
    const keys = new Set([
      ...engines.keys,
      ...[fields.engine].filter((k) => engines.hasReleases(k)),
    ]);
    for (const [key, row] of this.#rows) {
      if (keys.has(key)) continue;
      row.remove();
      this.#rows.delete(key);
    }
    this.#waiting.clear();
    for (const key of keys) this.#drawWaiting(key);
    const start = () =>
      this.#stream.start(fields, (answer) => this.#receive(answer), () => this.#end());
    this.#timer = setTimeout(start, typing ? TYPING_PAUSE_MS : 0);
  }

  #receive({ verdict, running, error }) {
    if (error) return fill(this.#problem, icon("warning"), h("p", {}, error));
    if (verdict) {
      this.#waiting.delete(verdict.engine);
      this.#drawRow(verdict.engine, this.#cells(verdict), verdict);
    }
    for (const [name, done] of Object.entries(running)) {
      if (done !== null) this.#waiting.get(name)?.(done);
    }
  }

  /** A row is drawn only when it changes, so that the others keep their focus and selection. */
  #drawRow(name, cells, verdict) {
    const row = h(
      "li.panel",
      { "data-testid": `verdict-${name}`, "data-verdict": verdict?.verdict },
      h(
        "div",
        {},
        h("h2", {}, this.#context.engines.title(this.#context.engines.plainKey(name))),
        h("code.muted", {}, verdict?.version),
      ),
      cells,
    );
    if (this.#rows.has(name)) this.#rows.get(name).replaceWith(row);
    else this.#list.append(row);
    this.#rows.set(name, row);
  }

  #drawWaiting(name) {
    const { engines } = this.#context;
    const bar = h("progress", { "aria-label": `${engines.title(name)}'s progress` });
    const words = h("p.muted", {}, engines.waitingFor(name));
    this.#drawRow(name, [bar, words]);
    this.#waiting.set(name, (done) => {
      bar.value = done;
      words.textContent = `Running: ${Math.floor(done * 100)}% of the chunks are read.`;
    });
  }

  #end() {
    for (const name of this.#waiting.keys()) {
      this.#drawRow(name, [h("span"), h("p.muted", {}, "Not run.")]);
    }
    this.#list.ariaBusy = false;
  }

  #cells({ engine, verdict, lead, findings }) {
    const notRun = this.#context.engines.whyNotRun(verdict);
    const tone = notRun ? "marker" : toneOf({ verdict, findings });
    const opens = (step) => ({
      type: "button",
      onclick: () => this.#context.onOpen(withEngine(engine), step),
    });
    const leading = findings.find(({ message }) => lead.includes(message));
    const finding = ({ step, cause }, words) =>
      h(
        "button.finding",
        opens(step),
        icon("warning"),
        h("span", {}, words, h("span.finding-where", {}, causeLabel(cause), `step ${step + 1}`)),
      );
    const others = findings.filter((each) => each !== leading);
    const shown = others.slice(0, MAX_OTHER_FINDINGS);
    const more = others.length - shown.length;
    return [
      h("span.badge", { "data-tone": tone }, notRun ?? verdict),
      h(
        "div.finding-list",
        {},
        leading ? finding(leading, lead) : h("p", {}, lead),
        shown.map((each) => finding(each, each.message)),
        more > 0 && h("p.muted", {}, `and ${counted(more, "more finding")}`),
      ),
      (findings.length > 0 || verdict === "sound" || verdict === "unchecked") &&
      h("button.btn", opens(), "Step through"),
    ];
  }
}
