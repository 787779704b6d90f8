/** The open tags, brackets and quotes, piled up with the innermost on top. */

import { fill, h, oncePerFrame, panel, reveal, scroller } from "../lib/dom.js";
import { tail } from "../lib/text.js";
import { NOT_REPORTED } from "./readout.js";
import { resize } from "./reused.js";

const MAX_FRAME_UNITS = 200;
/** More than our own parser nests. A real engine's stack has no limit. */
const MAX_FRAMES = 300;

class Frame {
  element = h("li");
}

export function stackPanel(cursor) {
  const depth = h("span.aside");
  const pile = h("ol.pile", { "data-testid": "step-stack" });
  const body = scroller("Open brackets", pile);
  const showTop = oncePerFrame(() => pile.lastChild && reveal(body, pile.lastChild));
  const frames = [];
  cursor.watch((step, run) => {
    const stack = step.stack ?? [];
    const kept = sharedDepth(run.sticky("stack", step.index - 1) ?? [], stack);
    fill(depth, step.stack && `depth ${stack.length}`);
    pile.dataset.placeholder = step.stack ? "nothing is open" : NOT_REPORTED;
    const hidden = Math.max(0, stack.length - MAX_FRAMES);
    resize(frames, stack.length - hidden, pile, Frame);
    frames.forEach(({ element }, i) => {
      element.classList.toggle("pushed", hidden + i >= kept);
      fill(element, tail(stack[hidden + i], MAX_FRAME_UNITS));
    });
    showTop();
  });
  return panel("stack", "Bracket stack", depth, body);
}

function sharedDepth(before, after) {
  const differs = after.findIndex((opener, i) => opener !== before[i]);
  return differs < 0 ? after.length : differs;
}
