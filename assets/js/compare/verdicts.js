/** A verdict for every engine on the inputs, each shown as it is reached. */

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { counted } from "../lib/text.js";
import { Stream } from "../page/stream.js";
import { requestFor, withEngine } from "../page/inputs.js";
import { causeLabel, toneOf } from "../stepper/lead.js";

const TYPING_PAUSE_MS = 500;
const MAX_OTHER_FINDINGS = 3;
const NOT_RUN = { unsupported: "cannot run this", missing: "not installed" };

export class Verdicts {
  #context;
  #stream = new Stream("verdicts");
  #timer = null;
  #reached = new Map();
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
    this.#reached.clear();
    fill(this.#problem);
    this.#draw(true);
    const fields = requestFor(this.#context.inputs.value);
    const start = () =>
      this.#stream.start(fields, (answer) => this.#receive(answer), () => this.#draw(false));
    this.#timer = setTimeout(start, typing ? TYPING_PAUSE_MS : 0);
  }

  #receive({ verdict, error }) {
    if (error) return fill(this.#problem, icon("warning"), h("p", {}, error));
    this.#reached.set(verdict.engine, verdict);
    this.#draw(true);
  }

  #draw(running) {
    const { engines } = this.#context;
    const next = engines.keys.find((name) => !this.#reached.has(name));
    this.#list.ariaBusy = running;
    const waiting = (name) =>
      h(
        "p.muted",
        {},
        !running ? "Not run." : name === next ? engines.waitingFor(name) : "Waiting…",
      );
    const row = (name) => {
      const verdict = this.#reached.get(name);
      return h(
        "li.panel",
        { "data-testid": `verdict-${name}`, "data-verdict": verdict?.verdict },
        h("div", {}, h("h2", {}, engines.title(name)), h("code.muted", {}, verdict?.version)),
        verdict ? this.#cells(verdict) : [h("span"), waiting(name)],
      );
    };
    fill(this.#list, engines.keys.map(row));
  }

  #cells({ engine, verdict, lead, findings }) {
    const tone = verdict in NOT_RUN ? "marker" : toneOf({ verdict, findings });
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
      h("span.badge", { "data-tone": tone }, NOT_RUN[verdict] ?? verdict),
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
