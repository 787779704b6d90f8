/** One function of an engine's source: its listing, and how it ended. */

import { h } from "../lib/dom.js";

const VERBS = new Map([
  ["yield", "yielded"],
  ["pause", "paused"],
  ["raise", "raised"],
  ["catch", "caught"],
  ["stuck", "was stuck"],
]);

function verbOf({ event, made_delta }) {
  return made_delta ? "made the delta" : VERBS.get(event) ?? "returned";
}

/** Every line has a sign for what its colour says. */
export function listing({ first, texts, lit, fresh, frame }) {
  if (!texts.length) return h("p.muted", {}, "This function was too long to keep in the trace.");
  const margin = texts[0].search(/\S|$/);
  return texts.map((text, index) => {
    const line = first + index;
    const ran = fresh.has(line) ? "new" : lit.has(line) ? "again" : null;
    const isEnd = line === frame?.line;
    return h(
      "div.source-line",
      { "data-line": line, "data-ran": ran, "aria-current": isEnd && "location" },
      h("span.source-number", {}, isEnd && "▶ ", line),
      h("span.source-sign", {}, { new: "new", again: "•" }[ran]),
      h("code", {}, text.slice(Math.min(margin, text.search(/\S|$/)))),
    );
  });
}

export function ending({ frame }) {
  if (!frame) return h("p.muted", {}, "Locals are kept only for the functions under Most telling.");
  const isFault = ["raise", "catch", "stuck"].includes(frame.event);
  const verb = VERBS.get(frame.event) ?? "returned";
  const locals = Object.entries(frame.locals);
  return [
    h(
      "p.source-end",
      { "data-testid": "source-return", "data-tone": isFault ? "dropped" : "argument" },
      h("b", {}, `Line ${frame.line} ${frame.made_delta ? "made the delta. It " : ""}${verb}`),
      " ",
      frame.value,
    ),
    h(
      "dl.changed",
      { "data-testid": "source-locals" },
      locals.map(([name, value]) => h("div", {}, h("dt", {}, name), " ", h("dd", {}, value))),
    ),
  ];
}

export function labelOf({ name, frame, fresh }) {
  const facts = [frame && verbOf(frame), fresh.size && `${fresh.size} new`].filter(Boolean);
  return facts.length ? `${name} (${facts.join(", ")})` : name;
}
