/** The server's limits on an input, applied before the page takes it in. */

const SAVED_TRACE = /^\s*\{\s*"version": ?\d+,\s*"engine"/;

/** The start of the text is enough to tell. */
export function isSavedTrace(text) {
  return SAVED_TRACE.test(text);
}

export function megabytes(bytes) {
  return `${Number((bytes / 1e6).toFixed(1))} MB`;
}

export function overLimit(subject, limit) {
  return `${subject} is over the limit of ${megabytes(limit)}.`;
}

/** Whether `text` takes more than `limit` bytes as UTF-8, where a unit takes one to three. */
export function exceeds(text, limit) {
  return text.length > limit || (3 * text.length > limit && new Blob([text]).size > limit);
}

/** The most bytes that `key` of the inputs may hold, if it begins as `text` does. */
export function limitFor(key, text, limits) {
  return key === "source" && isSavedTrace(text) ? limits.max_trace_bytes : limits.max_text_bytes;
}
