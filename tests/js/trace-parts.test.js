import assert from "node:assert/strict";
import { TraceParts } from "../../assets/js/page/trace-parts.js";

const step = (end, content) => ({ end, delta: { content } });
const start = (format, ...steps) => ({ start: { text: "abc", format, steps }, progress: 0.2 });

Deno.test("the parts add up to one run, and a second start replaces the first", () => {
  const parts = new TraceParts();
  assert.equal(parts.add(start("hermes", step(1, "x"))), undefined);
  parts.add(start("mistral", step(1, "a")));
  parts.add({ steps: [step(2, "b")], progress: 0.5 });
  assert.deepEqual([parts.soFar.live, parts.soFar.last, parts.progress], [true, 1, 0.5]);
  const { run } = parts.add({ rest: { verdict: "sound", steps: [step(3, "c"), { end: 3 }] } });
  assert.deepEqual([run.live, run.flush, run.client.content.text], [false, 3, "abc"]);
  assert.deepEqual([run.trace.format, run.trace.verdict], ["mistral", "sound"]);
});

Deno.test("an error after some parts is the answer", () => {
  const parts = new TraceParts();
  parts.add(start("hermes", step(1, "a")));
  assert.deepEqual(parts.add({ error: "Too long." }), { run: undefined, error: "Too long." });
});
