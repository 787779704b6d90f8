/** What went wrong. Each finding jumps to its step and lights up the text that it is about. */

import { fill, h, oncePerFrame, panel, reveal, scroller } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { countUpTo } from "../lib/search.js";
import { counted } from "../lib/text.js";
import { causeLabel, isAllClear } from "./lead.js";
import { linked } from "./links.js";

/** A longer list shows the page that the cursor is in. */
const PAGE_SIZE = 50;

export function findingsPanel(cursor) {
  const total = h("span.aside");
  const list = h("div.finding-list", { "data-testid": "findings" });
  const body = scroller("List of findings", list);
  const showCurrent = oncePerFrame(() => {
    const current = list.querySelector("[aria-current=true]");
    if (!current) return;
    reveal(body, current);
    reveal(body, current.firstChild); // Of a finding that does not fit, the start matters most.
  });
  let drawn = {};
  cursor.watch((step, run) => {
    const first = pageStart(run, step.index);
    if (drawn.run !== run || drawn.first !== first) {
      drawn = { run, first };
      fill(total, summary(run.findings.length, first));
      fill(list, run.findings.length ? page(cursor, run, first) : noFindings(run));
    }
    for (const item of list.querySelectorAll(".finding")) {
      item.setAttribute("aria-current", Number(item.dataset.step) === step.index);
    }
    showCurrent();
  });
  return panel("findings", "Findings", total, body);
}

function pageStart(run, index) {
  const before = countUpTo(run.stops.finding, index - 1);
  const nearest = Math.max(0, Math.min(before, run.findings.length - 1));
  return nearest - (nearest % PAGE_SIZE);
}

function summary(count, first) {
  if (count <= PAGE_SIZE) return count > 0 && counted(count, "finding");
  return `${first + 1}–${Math.min(count, first + PAGE_SIZE)} of ${counted(count, "finding")}`;
}

function page(cursor, run, first) {
  return run.findings.slice(first, first + PAGE_SIZE).map((finding) => item(cursor, finding));
}

function item(cursor, { kind, message, step, start, end, cause }) {
  const where = h(
    "span.finding-where",
    {},
    causeLabel(cause),
    h("code", {}, kind),
    ` · step ${step + 1} · offset ${start}`,
  );
  const attributes = { type: "button", "data-step": step, onclick: () => cursor.moveTo(step) };
  const button = h("button.finding", attributes, icon("warning"), h("span", {}, message, where));
  return linked(button, () => [start < end ? [start, end] : [start - 1, start]]);
}

function noFindings({ live, trace }) {
  if (live) return h("p.muted", {}, "None so far. The full checks run at the end.");
  if (!isAllClear(trace)) return h("p.muted", {}, "None, but this run was not fully checked.");
  // Someone saw a fault, and a run without it, perhaps on another engine, does not disprove that.
  if (trace.report) return h("p.muted", {}, "None in this run, which does not clear the report.");
  return h("p.all-clear", {}, icon("check"), "Nothing went wrong in this run.");
}
