/** From something that was found to its place in the paste box. */

import { h } from "../lib/dom.js";
import { CodePoints } from "../model/code-points.js";
import { asShown } from "../page/line-endings.js";

const CONTEXT = 40;

/** `where` has `start`, `end` and `line`, and `name` says what stands there. */
export function placeButton({ name, ...where }, triage, area) {
  const onclick = () => {
    const range = maybeRange(triage.asked.source, triage.answer.text, where);
    if (range) select(area, ...range);
  };
  const label = `line ${where.line}`;
  return h("button.action", { type: "button", "aria-label": `${name}: ${label}`, onclick }, label);
}

/** In UTF-16 units of the box. `text` is what the places refer to, if that is not the `source`. */
export function maybeRange(source, text, { start, end }) {
  const points = new CodePoints(text ?? source);
  const [before, piece] = [points.slice(0, start), points.slice(start, end)];
  const shown = asShown(source);
  // Blanking a key changes the text, and leaves every place where it was.
  if (text === undefined || asShown(text).length === shown.length) {
    return [asShown(before).length, asShown(before + piece).length];
  }
  // The report came inside JSON, say. The piece, or else its start, is found by its words.
  const tries = [piece, piece.split("\n")[0].slice(0, CONTEXT)].flatMap((sought) =>
    [before.slice(-CONTEXT), ""].map((lead) => [lead, sought])
  );
  for (const [lead, sought] of tries) {
    for (const spell of spellings) {
      const at = shown.indexOf(spell(lead + sought));
      if (at >= 0) return [at + spell(lead).length, at + spell(lead + sought).length];
    }
  }
  return null;
}

const quoted = (text) => JSON.stringify(text).slice(1, -1);
const escaping = (pattern) => (text) =>
  quoted(text).replace(pattern, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
/** As it stands, and as JavaScript, Go and Python write it in JSON, with either line ending. */
const spellings = [
  asShown,
  ...[quoted, escaping(/[<>&]/g), escaping(/[^ -~]/g)].flatMap((spell) => [
    spell,
    (text) => spell(text.replace(/\r?\n/g, "\r\n")),
  ]),
];

/** A text box does not scroll to a selection that a script makes, so a copy of it is measured. */
function select(area, start, end) {
  area.focus();
  area.setSelectionRange(start, end);
  const ruler = h("textarea", { "aria-hidden": "true", tabindex: -1 });
  ruler.style.cssText = `position: absolute; height: 0; min-height: 0; overflow: hidden;
    width: ${area.clientWidth}px`;
  ruler.value = area.value.slice(0, start);
  area.after(ruler);
  area.scrollTop = ruler.scrollHeight - area.clientHeight / 2;
  ruler.remove();
}
