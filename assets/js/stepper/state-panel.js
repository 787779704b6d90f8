/** The chunk that a step read, the state it left the parser in, and the transitions on the way. */

import { fill, h, panel, scroller } from "../lib/dom.js";
import { counted, visible } from "../lib/text.js";
import { diagramDock } from "./diagram-dock.js";
import { caption, NOT_REPORTED, readout, setReadout } from "./readout.js";
import { stateTone } from "./state-tone.js";

const MAX_MOVES = 30;

export function statePanel(cursor) {
  const state = h("div.state-name", {
    "data-testid": "step-state",
    "data-placeholder": NOT_REPORTED,
  });
  const chunk = readout("step-chunk");
  const range = h("span");
  const tokens = h("span", { "data-testid": "step-token-ids" });
  const stripped = h("span", { "data-testid": "step-stripped" });
  const when = h("span");
  const moves = h("ol.moves", { "data-testid": "step-moves" });
  cursor.watch((step, run) => {
    fill(state, step.state);
    state.dataset.tone = stateTone(step.state);
    setReadout(
      chunk,
      run.text.slice(step.start, step.end),
      step.isFlush ? "end of stream" : "an empty chunk",
    );
    fill(range, step.end > step.start && `${step.start}–${step.end}`);
    const { tokenIds } = step;
    fill(
      tokens,
      tokenIds.length > 0 && `token${tokenIds.length > 1 ? "s" : ""} ${tokenIds.join(", ")}`,
    );
    fill(stripped, losesMarker(step, run) && "marker stripped");
    const moved = run.lastMoveStep(step.index);
    const before = moved < step.index;
    fill(when, before && `none since step ${moved + 1}`);
    moves.dataset.placeholder = run.lastMoveStep(run.last) >= 0 || run.trace.spans
      ? "none yet"
      : NOT_REPORTED;
    moves.classList.toggle("past", before);
    fill(moves, moveItems(before ? run.at(moved).moves.slice(-1) : step.moves));
  });
  const body = scroller(
    "Chunk and transitions",
    caption("Chunk read", tokens, stripped, range),
    chunk,
    caption("Transitions", when),
    moves,
  );
  return panel("state", "State", [diagramDock(cursor), state], body);
}

/** Whether this chunk holds a marker that the parser never saw, or a part of one. */
function losesMarker({ start, end }, run) {
  const touches = (marker) => {
    const reach = [...marker].length - 1;
    return run.text.slice(Math.max(start - reach, 0), end + reach).includes(marker);
  };
  return end > start && (run.trace.stripped ?? []).some(touches);
}

function moveItems(moves) {
  const earlier = moves.length - MAX_MOVES;
  return [
    earlier > 0 && h("li.muted", {}, counted(earlier, "earlier transition")),
    moves.slice(-MAX_MOVES).map(moveItem),
  ];
}

function moveItem([from, trigger, to]) {
  const name = (state) => h("span.move-state", { "data-tone": stateTone(state) }, state);
  return h(
    "li",
    {},
    name(from),
    h("span.trigger", {}, visible(trigger)),
    h("span.muted", {}, "→"),
    name(to),
  );
}
