/** The whole run at a glance. The cursor is an overlay, so that stepping never redraws the plot. */

import { fill, h, oncePerFrame, panel } from "../lib/dom.js";
import { marginFor, timelineFigure } from "./timeline-figure.js";

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
/** A live run grows faster than plotly can draw it. */
const LIVE_REDRAW_MS = 400;

/** `plotly` is a promise of plotly.js. */
export function timeline(cursor, plotly) {
  const plot = h("div.plot", {
    role: "img",
    "aria-label": "State, stack depth, held and emitted characters by step",
  });
  const needle = h("div.needle", { "data-testid": "timeline-cursor" });
  const track = h("div.track", {}, needle);
  const frame = h("div.plot-frame", { "data-testid": "timeline" }, plot, track);
  // After the frame, so that a new run is on show before plotly sets to work.
  const redraw = oncePerFrame(() => setTimeout(() => draw(plotly, plot, cursor.run)));
  let timer = null;
  const redrawSoon = () => {
    timer ??= setTimeout(() => {
      timer = null;
      redraw();
    }, LIVE_REDRAW_MS);
  };
  let drawnRun = null;
  cursor.watch((step, run) => {
    if (run !== drawnRun) (run.live && drawnRun?.live ? redrawSoon : redraw)();
    drawnRun = run;
    needle.style.left = `${(100 * (step.index + 0.5)) / run.steps.length}%`;
    needle.style.width = `${100 / run.steps.length}%`;
  });
  scrubOnDrag(frame, track, cursor);
  new ResizeObserver(([{ contentRect }]) => {
    const { t, r, b, l } = marginFor(Math.round(contentRect.width));
    track.style.inset = `${t}px ${r}px ${b}px ${l}px`;
    redraw();
  }).observe(frame);
  new MutationObserver(redraw).observe(document.body, { attributeFilter: ["class"] });
  return panel("timeline", "Timeline", h("span.aside", {}, "click or drag to move"), frame);
}

async function draw(plotly, plot, run) {
  const library = await plotly.catch(() => null);
  if (!library) {
    return fill(
      plot,
      h("p.muted", {}, "The plotting library did not load. Reload the page to try again."),
    );
  }
  // Drawing a run that is still filling would hold up stepping, for a plot that is soon outdated.
  if (!run || !plot.clientWidth || plot.closest("[data-status=filling]")) return;
  const computed = getComputedStyle(plot);
  const style = (name) => computed.getPropertyValue(`--${name}`).trim();
  const size = { width: plot.clientWidth, height: plot.clientHeight };
  const { data, layout } = timelineFigure(run, size, style);
  await library.react(plot, data, layout, CONFIG);
}

/** Any point of the plot counts, whereas `plotly_click` fires only on a bar. */
function scrubOnDrag(frame, track, cursor) {
  const scrub = ({ clientX }) => {
    const { left, width } = track.getBoundingClientRect();
    cursor.moveTo(Math.floor(((clientX - left) / width) * cursor.run.steps.length));
  };
  frame.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !cursor.run) return;
    frame.setPointerCapture(event.pointerId);
    frame.closest(".stepper").focus({ preventScroll: true });
    scrub(event);
  });
  frame.addEventListener(
    "pointermove",
    (event) => frame.hasPointerCapture(event.pointerId) && scrub(event),
  );
}
