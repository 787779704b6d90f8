/** What follows from a change that the user makes. Settings belong to a run, and go with its text. */

import { BLANK_INPUTS, dropOutdated, SETTINGS, withEngine } from "./inputs.js";
import { withLentSettled } from "./report.js";
import { holdsSavedTrace } from "./saved-trace.js";

/** What tells of the user's model and server, and so holds for their next text too. */
export const LASTING = ["engine", "format", "tools", "tokenizer", "chat_template"];

/** A text that is pasted over another, and differs in less than this share, is an edit of it. */
const EDIT_SHARE = 0.1;

/** `after`, with what the change from `before` brings about. `cause` is as `Inputs` gives it. */
export function amend(before, after, cause) {
  // Reports on one template can be much alike, so any that is pasted over another is a new one.
  const leavesReport = before.report && before.source !== after.source &&
    (cause === "replace" || isNewText(before.source, after.source, cause));
  if (!leavesReport) return withLentSettled(before, amendSettings(before, after, cause));
  const { source, definition } = after;
  return amendSettings(BLANK_INPUTS, { ...BLANK_INPUTS, source, definition }, cause);
}

function amendSettings(before, after, cause) {
  const changed = (key) => before[key] !== after[key];
  // Editing a definition makes its format the user's own.
  const isTakenOver = (key) => changed(key) || (key === "format" && changed("definition"));
  const brought = after.brought.filter((key) => !isTakenOver(key));
  const value = { ...dropOutdated(before, after), brought };
  if (!changed("source")) {
    const runsAgain = before.saved && !changed("saved") && SETTINGS.some(changed);
    return runsAgain ? { ...value, saved: "again" } : value;
  }
  const { source, definition } = value;
  const isTrace = holdsSavedTrace(source);
  if (isTrace && (!before.saved || cause === "replace")) {
    return { ...BLANK_INPUTS, source, definition, saved: "stored" };
  }
  if (isNewText(before.source, source, cause)) return { ...lastingPartOf(value), source };
  const edited = { ...value, saved: isTrace ? value.saved : null };
  if (cause !== "replace") return edited;
  const chunking = value.chunking?.startsWith("cuts") ? null : value.chunking;
  return { ...edited, ...withEngine(value.engine), chunking };
}

/** Blank inputs, but for the definition and the lasting settings that the user chose for no report. */
export function lastingPartOf(inputs) {
  const chosen = LASTING.filter((key) => !inputs.report && !inputs.brought.includes(key));
  const kept = ["definition", ...chosen].map((key) => [key, inputs[key]]);
  return { ...BLANK_INPUTS, ...Object.fromEntries(kept) };
}

/** `inputs` as something that came whole from elsewhere, such as an example or a link. */
export function asBrought(inputs) {
  const isSet = (key) => (inputs[key] ?? BLANK_INPUTS[key]) !== BLANK_INPUTS[key];
  return { ...inputs, brought: LASTING.filter(isSet) };
}

/** Whether `after` takes the place of the text `before`, and is not an edit of it. */
export function isNewText(before, after, cause) {
  const removed = removedBy(before, after);
  if (cause === "replace") return removed > EDIT_SHARE * before.length;
  return removed > (1 - EDIT_SHARE) * before.length;
}

/** How much of `before` lies between the start and the end that it shares with `after`. */
export function removedBy(before, after) {
  if (before === after) return 0;
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return before.length - head - tail;
}
