/** Text pasted over an example or a recording must not be judged by the settings that it brought. */

import { exampleIn } from "./example-picker.js";
import { isSavedTrace } from "./sizes.js";
import { BLANK_INPUTS } from "./inputs.js";

const EXAMPLE_SETTINGS = ["tools", "starts_in_reasoning", "finish_reason", "chunking"];

/** `after`, less the settings that came with an example whose text it has just replaced. */
export function leaveExample(before, after, examples) {
  const example = exampleIn(before, examples)?.work;
  const isTrace = isSavedTrace(after.source); // It brings its own settings.
  if (!example || (!isTrace && keepsHalfOf(example, after.source))) return after;
  const related = !isTrace && namesToolOf(example, after.source);
  const keys = related ? ["format"] : ["format", ...EXAMPLE_SETTINGS];
  return without(after, keys, example);
}

/** `after`, less the notes and settings of a stream whose recording it has just replaced. */
export function leaveRecording(before, after) {
  const { stream } = before;
  if (!stream || keepsHalfOf(before, after.source)) return after;
  const brought = stream.isReplay ? ["tools"] : ["starts_in_reasoning"];
  return { ...without(after, brought, stream.settings), stream: null };
}

/** `inputs` with each of `keys` blank, unless the user has changed it from what was `given`. */
function without(inputs, keys, given) {
  const inherited = keys.filter((key) => inputs[key] === given[key]);
  return { ...inputs, ...Object.fromEntries(inherited.map((key) => [key, BLANK_INPUTS[key]])) };
}

function keepsHalfOf({ source }, text) {
  const middle = source.length >> 1;
  return text.includes(source.slice(0, middle)) || text.includes(source.slice(middle));
}

function namesToolOf({ tools }, text) {
  return JSON.parse(tools ?? "[]").some((tool) => text.includes(tool.function.name));
}
