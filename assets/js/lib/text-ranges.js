/** Places in an element's text, counted in UTF-16 units across all the nodes that hold it. */

/** The range from `start` to `end` of the text, as far as the element has it. */
export function rangeIn(element, start, end) {
  const range = new Range();
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let before = 0; before < end && walker.nextNode();) {
    const node = walker.currentNode;
    if (before <= start && start < before + node.length) range.setStart(node, start - before);
    if (start < before + node.length) range.setEnd(node, Math.min(end - before, node.length));
    before += node.length;
  }
  return range;
}

/** The unit of the text that a click landed on, or `null` if it was beside the text. */
export function unitClicked(element, { clientX, clientY }) {
  const caret = caretAt(clientX, clientY);
  if (!caret || !element.contains(caret.startContainer)) return null;
  caret.setStart(element, 0);
  const gap = caret.toString().length;
  const isHit = ({ left, right, top, bottom }) => {
    const leading = (bottom - top) / 4;
    return left - 1 <= clientX && clientX <= right + 1 && top - leading <= clientY &&
      clientY <= bottom + leading;
  };
  const wasClicked = (unit) =>
    unit >= 0 && [...rangeIn(element, unit, unit + 1).getClientRects()].some(isHit);
  return [gap, gap - 1].find(wasClicked) ?? null;
}

/** Select the word under the pointer, as a double click does. */
export function selectWordAt({ clientX, clientY }) {
  const caret = caretAt(clientX, clientY);
  if (!caret) return;
  const selection = getSelection();
  selection.collapse(caret.startContainer, caret.startOffset);
  selection.modify("move", "forward", "word");
  selection.modify("extend", "backward", "word");
}

export function hasSelection(element) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.containsNode(element, true);
}

function caretAt(x, y) {
  if (!document.caretPositionFromPoint) return document.caretRangeFromPoint(x, y); // Safari
  const position = document.caretPositionFromPoint(x, y);
  if (!position) return null;
  const range = new Range();
  range.setStart(position.offsetNode, position.offset);
  return range;
}
