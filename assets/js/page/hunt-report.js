/** What a hunt has found and tried so far. */

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { counted, visible } from "../lib/text.js";

const MAX_CHUNKS = 60;
const SYNTHETIC = "A cut falls inside a marker. No server cuts there if the marker is one token.";

export function huntReport(report) {
  return [report.found ? found(report) : report.done && nothing(report), tried(report.tried)];
}

function found({ message, chunks, synthetic }) {
  const more = chunks.length - MAX_CHUNKS;
  return [
    h("div.problem", {}, icon("warning"), h("p", {}, message)),
    synthetic && h("p", {}, h("span.badge", { "data-tone": "held" }, "synthetic"), " ", SYNTHETIC),
    h("div.caption", {}, `It happens with ${counted(chunks.length, "chunk")}`),
    h(
      "ol.hunt-chunks",
      { "data-testid": "hunt-chunks" },
      chunks.slice(0, MAX_CHUNKS).map((chunk) => h("li.readout", {}, visible(chunk))),
      more > 0 && h("li.muted", {}, `and ${more} more`),
    ),
  ];
}

function nothing({ out_of_time: outOfTime, not_run: notRun, message }) {
  if (notRun) return h("p.unsettled", {}, icon("warning"), message);
  return outOfTime
    ? h(
      "p.unsettled",
      {},
      icon("warning"),
      "The time ran out before a chunking changed the result.",
    )
    : h("p.all-clear", {}, icon("check"), "No chunking changed the result.");
}

function tried(counts) {
  const row = ([phase, count]) => [h("dt", {}, phase), h("dd", {}, counted(count, "run"))];
  return [
    h("div.caption", {}, "Tried"),
    h("dl.hunt-tried", { "data-testid": "hunt-tried" }, Object.entries(counts).map(row)),
  ];
}
