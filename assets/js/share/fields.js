/** The inputs and their step as plain fields, which is how a link and a run's file hold them. */

import { isSavedTrace } from "../page/sizes.js";

/** What either may hold, each with the types that it may have. */
const FIELDS = {
  source: "string",
  format: "string",
  definition: "string",
  tools: "string",
  chat_template: "string",
  starts_in_reasoning: "boolean",
  finish_reason: "string",
  chunking: "string",
  tokenizer: "string",
  raw: "boolean",
  engine: "string",
  tool_parser: "string",
  reasoning_parser: "string",
  reparse: "boolean",
  cut_after: "number",
  capture: "number",
  report: "string",
  step: "number",
  skip_special_tokens: "string",
};

/** How a link spells `skip_special_tokens`. Older links lack it, and their markers arrived as text. */
const SKIPPING = new Map([["auto", null], ["yes", true], ["no", false]]);

/** Blanks are left out. */
export function writeFields(inputs) {
  const [word] = [...SKIPPING].find(([, value]) => value === (inputs.skip_special_tokens ?? null));
  const values = { ...inputs, skip_special_tokens: word };
  const said = Object.keys(FIELDS).filter((key) => (values[key] ?? "") !== "");
  return Object.fromEntries(said.map((key) => [key, values[key]]));
}

/** `{inputs, step}`, or `null` if `values` is not an object whose fields have their types. */
export function maybeReadFields(values) {
  const fits = ([key, type]) => values[key] === undefined || `${typeof values[key]}` === type;
  if (values?.constructor !== Object || !Object.entries(FIELDS).every(fits)) return null;
  const skip_special_tokens = skippingIn(values);
  if (skip_special_tokens === undefined) return null;
  const known = Object.entries(values).filter(([key]) => Object.hasOwn(FIELDS, key));
  const { step, ...inputs } = { ...Object.fromEntries(known), skip_special_tokens };
  return { inputs, step: Number.isInteger(step) ? step : undefined };
}

/** A saved trace has a setting of its own, and opens as it was stored. */
function skippingIn({ source = "", skip_special_tokens: word }) {
  if (word === undefined) return isSavedTrace(source) ? null : false;
  return SKIPPING.get(word);
}
