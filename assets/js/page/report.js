/**
 * A bug report as the input. `report` in the inputs is empty for any other text, and else JSON with
 * the user's corrections, and with `lent`: the settings that the triage made to show one of its runs.
 */

import { BLANK_INPUTS, requestFor, SETTINGS } from "./inputs.js";

/** These are corrected in the triage. The page's own pickers say only what the stepper shows. */
const CORRECTABLE = ["engine", "model", "tool_parser", "reasoning_parser"];
/** These tell of the output itself, so they correct the report wherever the user sets them. */
const SHARED = [
  "tools",
  "format",
  "chat_template",
  "capture",
  "starts_in_reasoning",
  "finish_reason",
  "skip_special_tokens",
  "tokenizer",
];

/** The others say only how the stepper runs it. */
const VIEW = SETTINGS.filter((key) => !SHARED.includes(key));

const blanks = (keys) => Object.fromEntries(keys.map((key) => [key, BLANK_INPUTS[key]]));

/** A link may hold anything here. */
function read(report) {
  let values;
  try {
    values = Object(JSON.parse(report));
  } catch {
    values = {};
  }
  const given = CORRECTABLE.filter((key) => values[key] && typeof values[key] === "string");
  return {
    corrections: Object.fromEntries(given.map((key) => [key, values[key]])),
    lent: VIEW.filter((key) => Array.isArray(values.lent) && values.lent.includes(key)),
  };
}

function write(corrections, lent) {
  return JSON.stringify({ ...corrections, lent });
}

export function correctionsIn({ report }) {
  return read(report).corrections;
}

/** The change that makes a text a report. A new one takes nothing over from the text before it. */
export function recognising(isNew) {
  return { ...(isNew && blanks([...SETTINGS, "brought"])), report: write({}, []) };
}

/** The change that makes these corrections. An empty one goes back to what the report says. */
export function correcting({ report }, patch) {
  const { corrections, lent } = read(report);
  return { report: write(read(write({ ...corrections, ...patch })).corrections, lent) };
}

/** The request for the triage of `inputs`. A tokenizer that only cuts the text is no part of it. */
export function triageRequestFor(inputs) {
  const asked = requestFor({ ...inputs, chunking: null });
  const shared = Object.fromEntries(["source", ...SHARED].map((key) => [key, asked[key]]));
  return { ...shared, ...correctionsIn(inputs) };
}

export function asksTheSame(a, b) {
  return Object.keys({ ...a, ...b }).every((key) => a[key] === b[key]);
}

/** The change that puts a run of the triage in the stepper. `settings` are those of that run. */
export function showing(inputs, settings) {
  const lent = VIEW.filter((key) => key in settings);
  return {
    ...blanks(VIEW),
    ...Object.fromEntries(lent.map((key) => [key, settings[key]])),
    report: write(correctionsIn(inputs), lent),
  };
}

/** Whether the user has set the stepper up in a way that `showing` would undo. */
export function hasOwnView(inputs) {
  const { lent } = read(inputs.report);
  return VIEW.some((key) => !lent.includes(key) && inputs[key] !== BLANK_INPUTS[key]);
}

/** `after`, in which what the user changed is theirs, and nothing is lent by an outdated triage. */
export function withLentSettled(before, after) {
  if (!after.report) return after;
  const { corrections, lent } = read(after.report);
  const kept = lent.filter((key) => before[key] === after[key]);
  const value = { ...after, report: write(corrections, kept) };
  if (asksTheSame(triageRequestFor(before), triageRequestFor(value))) return value;
  return { ...value, ...blanks(kept), report: write(corrections, []) };
}
