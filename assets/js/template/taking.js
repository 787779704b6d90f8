/** What becomes of the inputs when a chat template arrives, wherever the user has put it. */

import { isNewText } from "../page/changes.js";
import { exampleIn } from "../page/example-picker.js";

const STARTS_AS_JINJA = /^\s*\{[%{#]/;
const READS_MESSAGES = /\{%[^%]{0,200}\bmessages\b/;
const STARTS_AS_JSON = /^\s*\{\s*"/;
const HAS_ITS_KEY = /^(?: {0,4}|\t|\{)"chat_template": ?["[]/m;

/** The server's rule. A model that writes one puts it in a fence or a call, or says something first. */
export function looksLikeATemplate(text) {
  if (STARTS_AS_JINJA.test(text)) return READS_MESSAGES.test(text);
  return STARTS_AS_JSON.test(text) && HAS_ITS_KEY.test(text);
}

/**
 * `after`, with a template that came as the output or the definition moved to its place. The user's
 * own output stays beside a new template. An example or a sample goes, being of another model.
 */
export function withTemplateTaken(before, after, examples) {
  const isMisplaced = (key) =>
    isNewText(after[key], before[key], "replace") && looksLikeATemplate(after[key]) &&
    !(before.raw && looksLikeATemplate(before[key]));
  const key = ["source", "definition"].find(isMisplaced);
  const value = key ? { ...after, [key]: before[key], chat_template: after[key] } : after;
  if (!value.chat_template || value.chat_template === before.chat_template) return value;
  const isLent = before.brought.includes("source") || exampleIn(before, examples);
  return isLent ? { ...value, source: "" } : value;
}
