/** The button that ends the stream at the current step, and then undoes that. */

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

const CUT = "End the stream at this step with finish reason length, and see what the client holds";
const UNDO = "Bring back the rest of the stream";

export function cutShort(inputs, cursor, session) {
  const button = h("button.btn.cut-short", { type: "button", onclick: toggle });
  inputs.watch(show);
  cursor.watch(show);

  /** The last step reads no chunk, so there is nothing after it to cut. */
  function possible() {
    return inputs.value.cut_after !== null || cursor.index < cursor.run?.last && !cursor.run.live;
  }

  function toggle() {
    if (!possible()) return;
    const kept = inputs.value.cut_after;
    if (kept === null) session.stepThrough({ cut_after: cursor.index + 1 }, Infinity);
    else session.stepThrough({ cut_after: null }, kept - 1);
  }

  function show() {
    const isCut = inputs.value.cut_after !== null;
    button.ariaDisabled = !possible();
    if (button.title === (isCut ? UNDO : CUT)) return;
    button.title = isCut ? UNDO : CUT;
    button.classList.toggle("primary", isCut);
    fill(button, isCut ? [icon("undo"), "Undo cut"] : [icon("short"), "Cut short"]);
  }

  return button;
}
