/**
 * Which part of the page is on the screen, when it is in another site's frame. A Space's frame is as
 * tall as its content and the page around it scrolls, so the middle of our window may be far off.
 * `frame.css` places dialogs by what is found here.
 */

import { h } from "./dom.js";

const STRIPS = 100;

let following = false;

export function followVisiblePart() {
  if (following || self === top) return;
  following = true;
  const strips = Array.from({ length: STRIPS }, () => h("div"));
  const gauge = h("div.chunkscope-frame-gauge", { "aria-hidden": "true" }, strips);
  document.body.append(gauge);
  const measure = new IntersectionObserver((entries) => publish(entries.at(-1)));
  // The outer page's scrolling sends us no event, but it does move strips on and off the screen.
  const notice = new IntersectionObserver(() => {
    measure.unobserve(gauge);
    measure.observe(gauge);
  }, { threshold: [0, 0.5, 1] });
  for (const strip of strips) notice.observe(strip);
}

function publish({ intersectionRect: seen }) {
  if (!seen.height) return;
  const root = document.documentElement;
  root.style.setProperty("--seen-top", `${seen.top}px`);
  root.style.setProperty("--seen-height", `${seen.height}px`);
  root.classList.add("chunkscope-framed");
}
