/** The message that a client has assembled so far. */

import { fill, h, oncePerFrame, panel, reveal, scroller, setAttribute } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { FieldView } from "./field-view.js";

const MAX_CALLS = 20;

export function clientPanel(cursor) {
  const finish = h("span.aside", { "data-testid": "finish-reason" });
  const message = h("div.assembled", {
    "data-testid": "client-message",
    "data-placeholder": "nothing has arrived yet",
  });
  const body = scroller("Message so far", message);
  const showNewest = oncePerFrame(() => {
    const newest = [...message.querySelectorAll(".fresh")].at(-1);
    if (newest) reveal(body, newest);
  });
  const rowsAt = rowDrawer((step) => cursor.moveTo(step));
  cursor.watch((step, run) => {
    const reason = step.isFlush && run.trace.message?.finish_reason;
    fill(finish, reason && ["finish_reason ", h("code", {}, reason)]);
    const rows = rowsAt(step, run);
    const { children } = message;
    if (rows.length !== children.length || rows.some((row, i) => row !== children[i])) {
      fill(message, rows);
    }
    showNewest();
  });
  return panel("client", "What the client has so far", finish, body);
}

/** A function that gives the rows for a step, rewriting those that it gave before. */
function rowDrawer(onStep) {
  const textRows = ["reasoning", "content"].map((key) => textRow(key, onStep));
  const callRows = Array.from({ length: MAX_CALLS }, () => callRow(onStep));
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

function textRow(key, onStep) {
  const text = new FieldView("div.field", onStep);
  text.element.dataset.tone = key;
  const element = h("div.message-row", {}, h("span.tag", {}, `${key} `), text.element);
  return ({ index }, run) => {
    if (!run.client[key].countAt(index)) return null;
    text.draw(run, index, run.client[key], key);
    return element;
  };
}

function callRow(onStep) {
  const [label, verdict] = [h("span.tag"), h("span")];
  const name = new FieldView("span.call-name", onStep);
  const text = new FieldView("span.call-arguments", onStep);
  const fields = h("div.field", {}, name.element, " ", text.element);
  const element = h("div.message-row", {}, label, fields, verdict);
  return (step, run, call, isLast) => {
    fill(label, `call ${call.index} `);
    name.draw(run, step.index, call.name, call.index);
    setAttribute(name.element, "title", call.id);
    text.draw(run, step.index, call.arguments, call.index);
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
