/** A text in the colours of what becomes of its parts. Each piece is `[text, fate]`. */

import { h } from "../lib/dom.js";

function piece([text, fate]) {
  return h(`span.fate-${fate}`, { title: fate }, text.replaceAll("\n", "↵\n"));
}

export function colouredText(pieces) {
  return h("pre.sample", {}, pieces.map(piece));
}

export function colourKey(pieces) {
  const fates = [...new Set(pieces.map(([, fate]) => fate))];
  return h("p.sample-key", {}, fates.map((fate) => piece([fate, fate])));
}
