/** Taking a report's keys and tokens out of whatever leaves the page. Only the server knows them. */

import { recognising } from "../page/report.js";
import { server } from "../page/server.js";

const OTHERS = ["tools", "chat_template", "report"];

export const REDACTED = "Keys and tokens in the report were taken out.";
export const UNCHECKED = "The server gave no answer, so this text could not be checked for keys.";

/**
 * Resolves to `{inputs, isRedacted}`, or to `null` if the server does not say. `isNew` means that the
 * settings are left from an earlier text, and so no part of this one if it is a report.
 */
export async function maybeRedacted(inputs, isNew = false) {
  const fields = { source: inputs.source, others: OTHERS.map((key) => inputs[key] ?? "") };
  const answer = await server.redact(fields).catch(() => null);
  if (!answer || answer.error) return null;
  if (!answer.is_report) return { inputs, isRedacted: false };
  const texts = { source: answer.source };
  OTHERS.forEach((key, i) => (texts[key] = answer.others[i]));
  return {
    inputs: {
      ...inputs,
      ...texts,
      ...(isNew && !inputs.report && !inputs.raw && recognising(true)),
    },
    isRedacted: Object.keys(texts).some((key) => texts[key] !== (inputs[key] ?? "")),
  };
}
