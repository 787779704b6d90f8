/**
 * The first `limit` parts of a delta, and how many `more` it has. A part's `key` is `"reasoning"`,
 * `"content"` or a tool call's index.
 */
export function deltaParts(delta = {}, limit) {
  const parts = ["reasoning", "content"].filter((key) => delta[key]).map((key) => ({
    key,
    text: delta[key],
  }));
  const calls = delta.tool_calls ?? [];
  const more = Math.max(0, parts.length + calls.length - limit);
  for (const call of calls.slice(0, calls.length - more)) {
    parts.push({
      key: call.index,
      id: call.id,
      name: call.function?.name,
      text: call.function?.arguments ?? "",
    });
  }
  return { parts, more };
}

/** How many characters of text, names and arguments a delta carries. */
export function deltaSize(delta = {}) {
  let size = countCodePoints(delta.content) + countCodePoints(delta.reasoning);
  for (const call of delta.tool_calls ?? []) {
    size += countCodePoints(call.function?.name) + countCodePoints(call.function?.arguments);
  }
  return size;
}

function countCodePoints(text) {
  return text ? text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0) : 0;
}

/**
 * The server-sent events for one step, exact in their first `units`. The last step, which has a
 * `finishReason`, ends the stream.
 */
export function serverEvents(delta, finishReason, units) {
  if (!delta && !finishReason) return [];
  const choice = { index: 0, delta: delta ?? {}, finish_reason: finishReason ?? null };
  let left = units; // Each value takes at least a unit, so a chunk of any size costs no more.
  const shorten = (_, value) => {
    if (left <= 0) return undefined;
    const kept = typeof value === "string" || Array.isArray(value)
      ? value.slice(0, left + 1)
      : value;
    left -= typeof kept === "string" ? kept.length + 1 : 1;
    return kept;
  };
  const event = `data: ${JSON.stringify({ choices: [choice] }, shorten)}`;
  return finishReason ? [event, "data: [DONE]"] : [event];
}
