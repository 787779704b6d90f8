/** Building elements. Strings always become text nodes, so no input can turn into markup. */

/** Create an element from `"tag.class.class"`, attributes (`on…` keys are listeners) and children. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else setAttribute(element, name, value);
  }
  append(element, children);
  return element;
}

/** Replace an element's children, flattening arrays and skipping `null`, `false` and `""`. */
export function fill(element, ...children) {
  const [old, [text]] = [element.firstChild, children];
  if (old instanceof Text && !old.nextSibling && children.length === 1 && isText(text)) {
    // Most steps change only words, and that costs a fraction of a new node.
    if (old.data !== text) old.data = text;
    return;
  }
  if (old) element.replaceChildren();
  append(element, children);
}

function isText(child) {
  return typeof child === "string" && child !== "";
}

/** One by one, since a call takes only so many arguments. */
function append(element, children) {
  for (const child of children) {
    if (Array.isArray(child)) append(element, child);
    else if (child || child === 0) element.append(child);
  }
}

/** Set an attribute, or remove it when the value is `null`, `undefined` or `false`. */
export function setAttribute(element, name, value) {
  if (value === undefined || value === null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

/** A titled card. `extras` sit at the far end of the title bar. */
export function panel(name, title, extras, ...children) {
  const bar = h("div.panel-bar", {}, h("h2", {}, title), extras);
  return h(`section.panel.${name}`, { "aria-label": title }, bar, children);
}

/** A scrolling area that the keyboard can reach. */
export function scroller(label, ...children) {
  return h("div.panel-body", { tabindex: 0, role: "group", "aria-label": label }, children);
}

/** Scroll `box`, and never the page, just enough to show `child`, an element or a range. */
export function reveal(box, child) {
  const margin = 8;
  const outer = box.getBoundingClientRect();
  const inner = child.getBoundingClientRect();
  if (inner.bottom > outer.bottom - margin) box.scrollTop += inner.bottom - outer.bottom + margin;
  else if (inner.top < outer.top + margin) box.scrollTop -= outer.top - inner.top + margin;
}

/** Wrap `work` so that it runs once before the next paint, however often it is asked for. */
export function oncePerFrame(work) {
  let frame = 0;
  return () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(work);
  };
}
