/** The blocks to choose from, whatever else was found, and what is missing. */

import { lineOf } from "../history/outcome.js";
import { h } from "../lib/dom.js";
import { redrawn } from "./redraw.js";
import { copier } from "./takeaways.js";

const OTHERS = { command: "Command", template: "Template", expected: "Expected", error: "Error" };
const KINDS = { output: "Output", stream: "Stream", response: "Response", error: "Error" };
/** A longer list is no way to choose. The Capture option has the others. */
const MOST_LISTED = 8;

/** `said` is the element with the notes on the run, which are not repeated. */
export function evidenceView(triage, { inputs, place, said }) {
  const block = ({ capture, kind, text, label, where }, chosen, count) => {
    const name = KINDS[kind] ?? kind;
    const onchange = () => inputs.choose({ capture });
    const radio = { type: "radio", name: "triage-block", checked: capture === chosen, onchange };
    const words = [h("span.muted", {}, name), h("code", { title: label }, text || label)];
    return h(
      "li",
      {},
      count > 1 ? h("label", {}, h("input", radio), words) : h("div", {}, words),
      place({ ...where, name }),
    );
  };
  const other = ({ what, value, ...where }) =>
    h(
      "li",
      {},
      h("div", {}, h("span.muted", {}, OTHERS[what]), h("code", {}, value)),
      place({ ...where, name: OTHERS[what] }),
    );
  let blocks = null; // They stay while another of them is being triaged, and so does the focus.
  const describeBlocks = ({ answer, asked }) => {
    if (answer) blocks = { source: asked.source, all: answer.outputs.map(inBrief) };
    if (blocks?.source !== asked?.source) blocks = null;
    return blocks && { all: blocks.all, chosen: answer?.chosen ?? asked.capture ?? 1 };
  };
  return [
    redrawn(
      h("ul.triage-found", { "aria-label": "Blocks", "data-testid": "triage-blocks" }),
      triage,
      describeBlocks,
      ({ all, chosen }) =>
        all.filter(({ capture }) => capture <= MOST_LISTED || capture === chosen)
          .map((each) => block(each, chosen, all.length)),
    ),
    redrawn(
      h("ul.triage-found", { "aria-label": "Also found", "data-testid": "triage-found" }),
      triage,
      ({ answer }) => answer?.found.filter(({ what }) => what in OTHERS).slice(0, MOST_LISTED),
      (found) => found.map(other),
    ),
    redrawn(
      h("div.triage-missing", { "data-testid": "triage-missing" }),
      triage,
      ({ answer }) => answer?.ask && { missing: answer.missing, ask: answer.ask },
      ({ missing, ask }) => [
        h("p", {}, h("b", {}, "Missing: "), missing.map(({ what }) => what).join(", ")),
        copier("request", () => ask),
      ],
    ),
    redrawn(
      h("div.triage-notes", { "data-testid": "triage-notes" }),
      triage,
      ({ answer }) => answer?.notes.filter((note) => !said.textContent.includes(note)),
      (notes) => notes.map((note) => h("p.muted", {}, note)),
    ),
  ];
}

function inBrief({ capture, kind, label, text, start, end, line }) {
  return { capture, kind, label, text: lineOf(text), where: { start, end, line } };
}
