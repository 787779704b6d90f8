/** What a step sends: the parts of its delta, and the same as a server's event stream. */

import { fill, h, panel, scroller } from "../lib/dom.js";
import { counted, SHOWN_UNITS, visible } from "../lib/text.js";
import { deltaParts, serverEvents } from "../model/delta.js";
import { linked } from "./links.js";
import { caption } from "./readout.js";

const MAX_PARTS = 12;
// A string, with its colon if it is a key, or else what lies between strings.
const JSON_PIECE = /"(?:[^"\\]|\\.?)*"?:?|[^"]+/g;

export function deltaPanel(cursor) {
  const parts = h("div.parts", {
    "data-testid": "step-delta",
    "data-placeholder": "nothing is sent at this step",
  });
  const events = h("div.events", { "data-testid": "step-sse", "data-placeholder": "no event" });
  const title = h("span");
  cursor.watch((step, run) => {
    fill(parts, partRows(step, run));
    const finishReason = step.isFlush ? run.trace.message?.finish_reason : null;
    const sent = run.steps[step.index].event;
    const isTyped = run.steps[0].event !== undefined;
    const lines = isTyped
      ? sent ? [`data: ${sent}`] : []
      : serverEvents(step.delta, finishReason, SHOWN_UNITS);
    fill(title, isTyped ? "As the server sent it" : "As a server-sent event");
    fill(events, lines.map(eventLine));
  });
  return panel(
    "delta",
    "Delta",
    null,
    scroller("Delta and event", parts, caption(title), events),
  );
}

function partRows({ delta, index }, run) {
  const { parts, more } = deltaParts(delta, MAX_PARTS);
  return [
    parts.map((part) => linked(partRow(part), () => run.rangesOf(index, part.key))),
    more > 0 && h("p.muted", {}, `and ${counted(more, "more call")}`),
  ];
}

function partRow({ key, id, name, text }) {
  const isCall = typeof key === "number";
  const fields = isCall
    ? [field("name", name, "name"), field("id", id, "marker"), field("arguments", text, "argument")]
    : field(key, text, key);
  return h("div.part", { tabindex: 0 }, isCall && h("span.tag", {}, `call ${key}`), fields);
}

function field(label, text, tone) {
  if (!text) return null;
  return h(
    "span.part-field",
    {},
    h("span.muted", {}, `${label} `),
    h("span.value", { "data-tone": tone }, visible(text)),
  );
}

/** Lines break between the pieces of the JSON, and string values stand out from the envelope. */
function eventLine(line) {
  const pieces = line.slice(0, SHOWN_UNITS).match(JSON_PIECE).map((piece) => {
    if (!piece.startsWith('"')) return piece;
    return [h("wbr"), piece.endsWith(":") ? piece : h("b", {}, piece)];
  });
  return h("div", {}, pieces, line.length > SHOWN_UNITS && " … (shortened)");
}
