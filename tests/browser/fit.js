/** What does not fit on the page as it stands, as sentences. */
(() => {
  const root = document.querySelector("dialog[open]") ?? document.querySelector(".chunkscope");
  const shown = (selector) =>
    [...root.querySelectorAll(selector)].filter((each) =>
      each.checkVisibility({ visibilityProperty: true }) && !each.closest(".plot, svg, .blank")
    );
  const name = (element) =>
    `${element.localName}.${element.classList[0] ?? ""} "${element.textContent.slice(0, 30)}"`;
  // The start of a user's own text, which may be of any length.
  const PREVIEWS = ".run-summary code, .triage-found code, .tool-names";
  const AXES = [
    { overflow: "overflowX", from: "left", to: "right" },
    { overflow: "overflowY", from: "top", to: "bottom" },
  ];

  /** Past the edge of a box that hides its overflow, with no box between them that scrolls. */
  function isCut(element, { overflow, from, to }) {
    const inner = element.getBoundingClientRect();
    // A popover floats above the page, so no box around it can cut it.
    const outermost = element.closest(":popover-open") ?? root;
    for (let box = element.parentElement; outermost.contains(box); box = box.parentElement) {
      const style = getComputedStyle(box)[overflow];
      if (style === "visible") continue;
      if (style === "auto" && overflow === "overflowY") return false;
      const outer = box.getBoundingClientRect();
      if (inner[from] < outer[from] - 1 || inner[to] > outer[to] + 1) return true;
    }
    return overflow === "overflowX" && inner.right > innerWidth + 1;
  }

  const hasText = (element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const parts = shown("*").filter((each) => hasText(each) || each.matches("button, input, select"));
  const overflows = (element) =>
    !element.matches("textarea, input, select") && element.scrollWidth > element.clientWidth + 1 &&
    element.clientWidth > 0 &&
    !element.closest(PREVIEWS);
  const isSmall = (element) => {
    const { width, height } = element.getBoundingClientRect();
    return Math.min(width, height) < 43.5;
  };
  const targets = innerWidth > 560
    ? []
    : shown("button, select, summary, input").map((each) =>
      each.matches("[type=radio], [type=checkbox]") ? each.closest("label") : each
    );
  return [
    ...parts.filter((each) => AXES.some((axis) => isCut(each, axis))).map((each) => `${name(each)} is cut`),
    ...parts.filter(overflows).map((each) => `${name(each)} is wider than its box`),
    ...targets.filter(isSmall).map((each) => `${name(each)} is too small for a finger`),
  ];
})();
