/**
 * A text box takes a second to lay out a megabyte. So a long text that arrives whole stays folded,
 * behind a picture of its start, until someone touches the box.
 */

import { h } from "../lib/dom.js";

export const FOLDED_FROM = 30_000;
const PICTURED = 4000;

/** Returns the picture, to be placed after `area`, and a function that sets the box's text. */
export function folding(area) {
  const picture = h("div.folded-start", { "aria-hidden": "true", hidden: true });
  const fold = (folded) => {
    area.classList.toggle("folded", folded);
    picture.hidden = !folded;
  };
  for (const type of ["focus", "pointerdown", "keydown", "wheel", "dragenter"]) {
    area.addEventListener(type, () => fold(false), { passive: true });
  }
  const setText = (text) => {
    fold(text.length >= FOLDED_FROM);
    picture.textContent = picture.hidden ? "" : text.slice(0, PICTURED);
    area.value = text;
    if (!picture.hidden) area.setSelectionRange(0, 0);
  };
  return { picture, setText };
}
