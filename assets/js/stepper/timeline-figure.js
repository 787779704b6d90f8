/** The timeline as a plotly figure. Step `i` is centred on `i + 1`, its number on the page. */

import { buckets, stateBands } from "../model/series.js";
import { stateTone } from "./state-tone.js";

const MARGIN = { l: 100, r: 64, t: 2, b: 22 };
/** Beside the engine's source there is room only for short labels. */
const NARROW_MARGIN = { ...MARGIN, l: 52, r: 12 };
const NARROW_PIXELS = 330;
const PIXELS_PER_TICK = 14;

/** More bars than this touch, and are drawn as one shape, which is several times as quick. */
const MOST_BARS = 150;
const MAX_FINDING_MARKS = 300;
const LABEL_PIXELS_PER_LETTER = 6.2;

const ROWS = [
  {
    key: "depth",
    needs: "stack",
    label: "stack depth",
    brief: "depth",
    tone: "marker",
    domain: [0.5, 0.7],
  },
  {
    key: "held",
    needs: "held_from",
    label: "held chars",
    brief: "held",
    tone: "held",
    domain: [0.25, 0.45],
  },
  { key: "emitted", label: "emitted chars", brief: "sent", tone: "argument", domain: [0, 0.2] },
];
const STATE_ROW = { label: "state", brief: "state", domain: [0.76, 1] };

/** Fixed, so that the cursor and the pointer can be placed without asking plotly. */
export function marginFor(width) {
  return width < NARROW_PIXELS ? NARROW_MARGIN : MARGIN;
}

/** `style(name)` resolves one of the page's CSS variables. */
export function timelineFigure(run, { width, height }, style) {
  const margin = marginFor(width);
  const stepPixels = (width - margin.l - margin.r) / run.steps.length;
  const all = buckets(run);
  const peaks = ROWS.map(({ key }) => Math.max(...all.map((bucket) => bucket[key])));
  const data = [
    bandTrace(stateBands(all), stepPixels, style),
    ...ROWS.map((row, i) => barTrace(all, row, `y${i + 2}`, style)),
    findingTrace(run, style),
  ];
  return { data, layout: { width, height, ...layout(run, peaks, style, { margin, stepPixels }) } };
}

/** Plotly reads tags in labels, and a state's name comes from the trace. */
function escaped(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

function placed(items) {
  return {
    type: "bar",
    x: items.map(({ first, count }) => first + (count + 1) / 2),
    width: items.map(({ count }) => count),
    customdata: items.map((
      { first, count },
    ) => (count > 1 ? `steps ${first + 1}–${first + count}` : `step ${first + 1}`)),
  };
}

function bandTrace(bands, stepPixels, style) {
  const fits = ({ state, count }) => state.length * LABEL_PIXELS_PER_LETTER <= count * stepPixels;
  const tones = bands.map((band) => stateTone(band.state));
  const names = bands.map((band) => escaped(band.state));
  return {
    ...placed(bands),
    name: "state",
    y: bands.map(() => 1),
    text: names.map((name, i) => (fits(bands[i]) ? name : "")),
    hovertext: names,
    textposition: "inside",
    insidetextanchor: "middle",
    textangle: 0,
    textfont: {
      family: style("mono"),
      size: 10,
      color: tones.map((tone) => style(`tone-${tone}`)),
    },
    marker: { color: tones.map((tone) => style(`wash-${tone}`)), line: gap(bands, style) },
    hovertemplate: "%{hovertext}, %{customdata}<extra></extra>",
  };
}

function barTrace(all, { key, label, tone }, yaxis, style) {
  const color = style(`tone-${tone}`);
  const bars = { marker: { color, line: gap(all, style) } };
  const outline = { type: "scatter", mode: "lines", line: { shape: "hvh", width: 0, color } };
  return {
    ...placed(all),
    ...(all.length > MOST_BARS ? { ...outline, fill: "tozeroy", fillcolor: color } : bars),
    opacity: 0.7,
    name: label,
    y: all.map((bucket) => bucket[key]),
    yaxis,
    hovertemplate: `${label}: %{y}, %{customdata}<extra></extra>`,
  };
}

/** A line between neighbouring bars, when they are wide enough to spare it. */
function gap(bars, style) {
  return { color: style("surface"), width: bars.length > MOST_BARS ? 0 : 1.5 };
}

function findingTrace(run, style) {
  const steps = [...new Set(run.stops.finding)];
  const stride = Math.ceil(steps.length / MAX_FINDING_MARKS);
  const x = steps.filter((_, i) => i % stride === 0).map((step) => step + 1);
  return {
    type: "scatter",
    mode: "markers",
    name: "findings",
    x,
    y: x.map(() => 0),
    cliponaxis: false,
    marker: { symbol: "triangle-up", size: 11, color: style("tone-dropped") },
    hovertemplate: "finding at step %{x}<extra></extra>",
  };
}

function layout(run, peaks, style, { margin, stepPixels }) {
  const isWide = margin === MARGIN;
  const axis = ({ domain }, top) => ({ domain, range: [0, top], fixedrange: true, visible: false });
  const rowAxes = ROWS.map((row, i) => [`yaxis${i + 2}`, axis(row, Math.max(1, peaks[i]))]);
  return {
    margin,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: style("sans"), size: 11, color: style("muted") },
    hoverlabel: {
      bgcolor: style("ink"),
      bordercolor: style("ink"),
      font: { color: style("surface"), size: 12 },
    },
    showlegend: false,
    dragmode: false,
    barmode: "overlay",
    xaxis: stepAxis(run.steps.length, stepPixels),
    yaxis: axis(STATE_ROW, 1),
    ...Object.fromEntries(rowAxes),
    annotations: [
      ...[STATE_ROW, ...ROWS].map((row) =>
        sideNote(row, isWide ? row.label : row.brief, 0, 10 - margin.l)
      ),
      ...(isWide ? ROWS : []).map((row, i) => sideNote(row, peakNote(run, row, peaks[i]), 1, 6)),
    ],
    shapes: ROWS.map((row) => baseline(row, style)),
  };
}

function stepAxis(count, stepPixels) {
  const ticks = count <= 30 && stepPixels >= PIXELS_PER_TICK ? { dtick: 1 } : {};
  return {
    range: [0.5, count + 0.5],
    anchor: "y4",
    fixedrange: true,
    showgrid: false,
    zeroline: false,
    ...ticks,
  };
}

function peakNote(run, { needs }, peak) {
  return needs && !run.reports(needs) ? "unknown" : `max ${short(peak)}`;
}

function short(number) {
  return number.toLocaleString("en", { notation: "compact" });
}

/** Text beside a row, `xshift` pixels from its start (`x` 0) or its end (1). */
function sideNote({ domain: [low, high] }, text, x, xshift) {
  const place = { xref: "paper", yref: "paper", x, xshift, y: (low + high) / 2 };
  return { ...place, text, xanchor: "left", yanchor: "middle", showarrow: false };
}

function baseline({ domain: [y] }, style) {
  const place = { xref: "paper", yref: "paper", x0: 0, x1: 1, y0: y, y1: y };
  return { ...place, type: "line", layer: "below", line: { color: style("line"), width: 1 } };
}
