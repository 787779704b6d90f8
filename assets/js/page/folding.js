/**
 * A text box takes over a second to lay out a megabyte. So it holds only the start of a long text
 * that arrives whole, until the box is touched or the wait no longer holds anything up.
 */

export const FOLDED_FROM = 30_000;
const SHOWN_AT_FIRST = 4000;
/** A text up to this length is laid out in less time than the server takes to trace it. */
const BRIEFLY_FOLDED = 200_000;
/** Time for the request to leave, or for the run to be drawn. */
const HEAD_START_MS = 50;
const TOUCHES = ["focus", "pointerdown", "keydown", "beforeinput", "paste", "wheel", "dragenter"];

/** Returns a function that sets the text of `area`. Call this before listening to `area`. */
export function folding(area, cursor) {
  let whole = null; // The text, while the box has only its start.
  let timer = null;
  const show = (text) => {
    area.value = text;
    area.setSelectionRange(0, 0);
  };
  const unfold = () => {
    if (whole === null) return;
    const wasAllSelected = area.selectionEnd - area.selectionStart === area.textLength;
    show(whole);
    if (wasAllSelected) area.select();
    whole = null;
  };
  const unfoldSoon = () => (timer = setTimeout(unfold, HEAD_START_MS));
  for (const type of TOUCHES) area.addEventListener(type, unfold, { passive: true });
  cursor.watchRun(({ live }) => live || whole === null || unfoldSoon());
  return (text) => {
    clearTimeout(timer);
    whole = text.length < FOLDED_FROM ? null : text;
    if (whole === null) return void (area.value = text);
    show(text.slice(0, SHOWN_AT_FIRST));
    if (text.length <= BRIEFLY_FOLDED) unfoldSoon();
  };
}
