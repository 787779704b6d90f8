/** Linked highlighting: pointing at or focusing an element lights all that share its input. */

const RANGES = new WeakMap();

/** `ranges()` gives the input that `element` shows or came from. It is asked only on pointing. */
export function linked(element, ranges) {
  RANGES.set(element, ranges);
  element.classList.add("linked");
  return element;
}

/** Start highlighting inside `root`. Returns a function to call after its elements have changed. */
export function watchLinks(root) {
  let origin = null;
  const paint = () => light(root, origin?.isConnected ? origin : null);
  const follow = (target) => {
    const next = target?.closest(".linked:not(.cell)") ?? null;
    if (next === origin) return;
    origin = next;
    paint();
  };
  // Not `pointerover`, which also fires when a step redraws what lies under a resting pointer.
  root.addEventListener("pointermove", (event) => follow(event.target));
  root.addEventListener("pointerleave", () => follow(null));
  root.addEventListener("focusin", (event) => follow(event.target));
  root.addEventListener("focusout", () => follow(null));
  return () => origin && paint();
}

function light(root, origin) {
  const wanted = RANGES.get(origin)?.() ?? [];
  for (const element of root.querySelectorAll(".linked:not(.chunk)")) {
    element.classList.toggle("lit", wanted.length > 0 && overlap(wanted, RANGES.get(element)()));
  }
}

function overlap(these, those) {
  return these.some(([start, end]) => those.some(([from, to]) => start < to && from < end));
}
