/** The message that a client has assembled so far. */

import { fill, h, oncePerFrame, panel, reveal, scroller, setAttribute } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { selectWordAt } from "../lib/text-ranges.js";
import { FieldView } from "./field-view.js";

const MAX_CALLS = 20;

export function clientPanel(cursor) {
  const finish = h("span.aside", { "data-testid": "finish-reason" });
  const message = h("div.assembled", {
    "data-testid": "client-message",
    "data-placeholder": "nothing has arrived yet",
  });
  const body = scroller("Message so far", message);
  const views = [];
  const markedRange = () => views.find((view) => view.element.isConnected && view.marked)?.marked;
  const showNewest = oncePerFrame(() => {
    const marked = cursor.mark?.step === cursor.index && markedRange();
    const newest = marked || [...message.querySelectorAll(".fresh")].at(-1);
    if (newest) reveal(body, newest);
  });
  const onStep = clickFollower(cursor, body);
  const rowsAt = rowDrawer((selector) => {
    views.push(new FieldView(selector, onStep));
    return views.at(-1);
  });
  const highlight = highlighter();
  cursor.watch((step, run) => {
    const reason = step.isFlush && run.trace.message?.finish_reason;
    fill(finish, reason && ["finish_reason ", h("code", {}, reason)]);
    const rows = rowsAt({ ...step, mark: cursor.mark }, run);
    const { children } = message;
    if (rows.length !== children.length || rows.some((row, i) => row !== children[i])) {
      fill(message, rows);
    }
    highlight(markedRange());
    showNewest();
  });
  return panel("client", "What the client has so far", finish, body);
}

/** Goes to a clicked step. If that click proves to be half of a double one, it is taken back. */
function clickFollower(cursor, body) {
  let before = null;
  body.addEventListener("mousedown", ({ detail }) => detail === 1 && (before = null));
  body.addEventListener("dblclick", (event) => {
    if (!before) return;
    cursor.moveTo(before.index);
    body.scrollTop = before.scrollTop;
    selectWordAt(event);
    const { scrollTop } = before;
    requestAnimationFrame(() => (body.scrollTop = scrollTop));
  });
  return (step, { detail }) => {
    if (detail > 1) return;
    before = { index: cursor.index, scrollTop: body.scrollTop };
    cursor.moveTo(step);
  };
}

/** A function that paints one range, or none, in place of the last. */
function highlighter() {
  let isPainted = false;
  return (range) => {
    if (range) CSS.highlights?.set("marked", new Highlight(range));
    else if (isPainted) CSS.highlights?.delete("marked");
    isPainted = Boolean(range);
  };
}

/** A function that gives the rows for a step, rewriting those that it gave before. */
function rowDrawer(newView) {
  const textRows = ["reasoning", "content"].map((key) => textRow(key, newView));
  const callRows = Array.from({ length: MAX_CALLS }, () => callRow(newView));
  const note = h("p.muted");
  return (step, run) => {
    const { earlier, calls } = run.client.callsAt(step.index, MAX_CALLS);
    fill(note, `${counted(earlier, "earlier call")}: step back to see them`);
    return [
      ...textRows.map((draw) => draw(step, run)),
      earlier > 0 && note,
      ...calls.map((call, i) => callRows[i](step, run, call, i === calls.length - 1)),
    ].filter(Boolean);
  };
}

function textRow(key, newView) {
  const text = newView("div.field");
  text.element.dataset.tone = key;
  const element = h("div.message-row", {}, h("span.tag", {}, `${key} `), text.element);
  return (step, run) => {
    if (!run.client[key].countAt(step.index)) return null;
    text.draw(run, step, run.client[key], key);
    return element;
  };
}

function callRow(newView) {
  const [label, verdict] = [h("span.tag"), h("span")];
  const name = newView("span.call-name");
  const text = newView("span.call-arguments");
  const fields = h("div.field", {}, name.element, " ", text.element);
  const element = h("div.message-row", {}, label, fields, verdict);
  return (step, run, call, isLast) => {
    fill(label, `call ${call.index} `);
    name.draw(run, step, call.name, call.index);
    setAttribute(name.element, "title", call.id);
    text.draw(run, step, call.arguments, call.index);
    setAttribute(text.element, "data-owed", isLast && step.withheld || null);
    const [className, words] = verdictOn(call.arguments, step);
    verdict.className = className;
    fill(verdict, words);
    return element;
  };
}

/** Whether the client could decode the arguments that it holds at this step. */
function verdictOn(field, step) {
  const allArrived = field.countAt(step.index) === field.steps.length;
  if (allArrived && field.isJson) return ["verdict good", " valid JSON"];
  return step.isFlush ? ["verdict bad", " not JSON"] : ["verdict", " incomplete"];
}
