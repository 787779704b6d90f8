/** What stands above the stepper while a stream runs: its label, following the head, and Stop. */

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

export function liveBar(live, stepper) {
  const { cursor } = stepper;
  const button = (name, text, act) => {
    const onclick = () => {
      act();
      stepper.element.focus({ preventScroll: true });
    };
    return h("button.btn", { type: "button", onclick }, icon(name), text);
  };
  const label = h("b.on-air", { role: "status" });
  const place = h("span.muted");
  const follow = button("last", "Follow", () => cursor.moveTo(Infinity));
  const stop = button("stop", "Stop", () => live.stop());
  const attributes = { hidden: true, "data-testid": "live-bar" };
  const element = h("div.live-bar", attributes, label, place, follow, stop);
  live.watch((running) => {
    element.hidden = !running;
    label.textContent = live.isReplay ? "Replay" : "Live";
  });
  cursor.watch(({ index }, run) => {
    if (!run.live) return;
    follow.ariaDisabled = cursor.atEnd;
    place.textContent = cursor.atEnd
      ? "Following the newest step. Step back at any time."
      : `${run.last - index} behind the newest step`;
  });
  return element;
}
