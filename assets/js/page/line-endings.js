/** A textarea turns every line ending into `\n`. These keep the original ones through edits. */

export function asShown(text) {
  return text.replace(/\r\n?/g, "\n");
}

/** Apply to `exact` the edit that turned its shown form into `edited`. */
export function applyEdit(exact, edited) {
  if (!exact.includes("\r")) return edited;
  const shown = asShown(exact);
  const most = Math.min(shown.length, edited.length);
  let head = 0;
  while (head < most && shown[head] === edited[head]) head++;
  let tail = 0;
  while (tail < most - head && shown.at(-1 - tail) === edited.at(-1 - tail)) tail++;
  const result = exact.slice(0, exactOffset(exact, head)) +
    edited.slice(head, edited.length - tail) +
    exact.slice(exactOffset(exact, shown.length - tail));
  // A lone `\r` that the edit put next to a `\n` would merge with it into one line ending.
  return asShown(result) === edited ? result : edited;
}

export function exactOffset(exact, shownOffset) {
  let offset = 0;
  for (let shown = 0; shown < shownOffset; shown++) {
    offset += exact.startsWith("\r\n", offset) ? 2 : 1;
  }
  return offset;
}
