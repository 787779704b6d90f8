/** What the model works out for the tape, the delta panel and the timeline. */

import assert from "node:assert/strict";
import { cells } from "../../assets/js/model/cells.js";
import { deltaParts, deltaSize, serverEvents } from "../../assets/js/model/delta.js";
import { Run } from "../../assets/js/model/run.js";
import { buckets, stateBands } from "../../assets/js/model/series.js";
import { traceOf } from "./traces.js";

const DELTA = {
  content: "🌊",
  tool_calls: [{ index: 0, id: "c1", function: { name: "f", arguments: "{}" } }, { index: 1 }],
};

Deno.test("a grapheme that is cut in two is drawn once, and CRLF is two cells", () => {
  const found = [...cells(new Run(traceOf(["a👋", "🏽\r\n"])), 0, 5)];
  assert.deepEqual(found.map(({ step, grapheme, continues }) => [step, grapheme, continues]), [
    [0, "a", false],
    [0, "👋🏽", false],
    [1, "👋🏽", true],
    [1, "\r", false],
    [1, "\n", false],
  ]);
});

Deno.test("a delta's parts stop at the limit, and its size is in code points", () => {
  assert.deepEqual(deltaParts(DELTA, 2), {
    parts: [{ key: "content", text: "🌊" }, { key: 0, id: "c1", name: "f", text: "{}" }],
    more: 1,
  });
  assert.deepEqual([deltaSize(DELTA), deltaSize(undefined)], [4, 0]);
});

Deno.test("a step's events are exact as far as they are shown, and cost no more", () => {
  const exact = (delta, finish_reason) =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}`;
  assert.deepEqual(serverEvents(undefined, null, 500), []);
  assert.deepEqual(serverEvents(DELTA, "stop", 500), [exact(DELTA, "stop"), "data: [DONE]"]);
  const long = { content: "a".repeat(10_000) };
  const [event] = serverEvents(long, null, 100);
  assert.equal(event.slice(0, 100), exact(long, null).slice(0, 100));
  assert.ok(event.length < 200);
});

Deno.test("the timeline keeps each bucket's peak, and joins buckets of one state", () => {
  const trace = traceOf(Array(599).fill("a"));
  Object.assign(trace.steps[0], { state: "CONTENT", stack: [] });
  Object.assign(trace.steps[11], { state: "CALL", stack: ["[", "("], held_from: 9 });
  Object.assign(trace.steps[12], { stack: [], held_from: null });
  const all = buckets(new Run(trace));
  assert.equal(all.length, 300);
  assert.deepEqual(all[5], {
    first: 10,
    count: 2,
    state: "CONTENT",
    depth: 2,
    held: 3,
    emitted: 1,
  });
  assert.deepEqual(stateBands(all), [
    { first: 0, count: 12, state: "CONTENT" },
    { first: 12, count: 588, state: "CALL" },
  ]);
});
