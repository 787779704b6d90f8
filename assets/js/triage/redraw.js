/** Drawing a part of the panel only when it changes, since replies come while the user is at work. */

import { fill } from "../lib/dom.js";

/** `describe` gives plain data, and `draw` the children of `element` for it. The focus stays. */
export function redrawn(element, triage, describe, draw) {
  let drawn = null;
  triage.watch(() => {
    const data = describe(triage);
    const content = JSON.stringify(data);
    if (content === drawn) return;
    drawn = content;
    const controls = () => [...element.querySelectorAll("button, input, summary")];
    const focused = controls().indexOf(document.activeElement);
    fill(element, data && draw(data));
    if (focused < 0) return;
    (controls()[focused] ?? controls().at(-1))?.focus({ preventScroll: true });
  });
  return element;
}
