/** A click in the paste box goes to the step that read that place. The caret stays for editing. */

import { unitInText } from "../model/paste-offset.js";
import { asShown, exactOffset } from "./line-endings.js";

export function followPasteClicks(area, { cursor, element }) {
  area.addEventListener("click", () => {
    const { value, selectionStart, selectionEnd } = area;
    if (element.dataset.status !== "current" || selectionStart !== selectionEnd) return;
    const { trace, text } = cursor.run;
    const unit = unitInText(value, selectionStart, asShown(trace.text));
    if (unit !== null) cursor.moveToOffset(text.offsetOf(exactOffset(trace.text, unit)));
  });
}
