/** A saved trace as the input. It opens as stored, and the pickers then take on its settings. */

import { BLANK_INPUTS, requestFor, SETTINGS, withEngine } from "./inputs.js";
import { isSavedTrace } from "./sizes.js";

const KEYS = ["version", "engine", "text", "steps"];
/** What may stand before a trace: nothing, or the opening of a Markdown fence. */
const OPENING = /(?:^\s*|(?:```|~~~)\w*\s*)\{/;

/** Also true of a trace in a fence, or one whose keys another program has sorted. */
export function holdsSavedTrace(text) {
  if (isSavedTrace(text)) return true;
  if (!KEYS.every((key) => text.includes(`"${key}"`))) return false;
  const start = text.indexOf("{");
  if (!OPENING.test(text.slice(Math.max(0, start - 100), start + 1))) return false;
  try {
    const value = JSON.parse(text.slice(start, text.lastIndexOf("}") + 1));
    return KEYS.every((key) => key in value);
  } catch {
    return false;
  }
}

/** For inputs that do not say, such as a link's: any setting beside a trace runs it again. */
export function withSavedState(values) {
  if (values.saved !== undefined || !holdsSavedTrace(values.source ?? "")) return values;
  const asked = requestFor({ ...BLANK_INPUTS, ...values });
  const usual = requestFor(BLANK_INPUTS);
  const isPlain = SETTINGS.every((key) => (asked[key] ?? usual[key]) === usual[key]);
  return { ...values, saved: isPlain ? "stored" : "again" };
}

/** The change after which a trace would run again as it first ran. The server knows the rest. */
export function settingsOf(run, engines) {
  const { engine, tools, tool_choice, parallel_tool_calls } = run.trace;
  const key = run.parsedByServer || run.servedWithTokens
    ? BLANK_INPUTS.engine
    : engines.keyOf(engine);
  const request = { tools, tool_choice, parallel_tool_calls };
  const given = (tool_choice ?? parallel_tool_calls) === undefined ? tools : request;
  return {
    ...withEngine(key),
    ...(engines.namesParsers(key) && {
      tool_parser: engine.tool_parser ?? null,
      reasoning_parser: engine.reasoning_parser ?? "none",
    }),
    tools: given ? JSON.stringify(given, null, 2) : "",
  };
}
