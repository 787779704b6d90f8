import assert from "node:assert/strict";
import { Run } from "../../assets/js/model/run.js";
import { frozen, traceOf } from "./traces.js";

const MOVE = ["CONTENT", "<", "MAYBE"];
const STEPS = [
  { end: 1, state: "CONTENT", held_from: null, delta: { content: "a" } },
  { end: 2, state: "MAYBE", held_from: 1, held_reason: "Perhaps a tag.", moves: [MOVE] },
  { end: 3, state: "CONTENT", held_from: null, held_reason: null, delta: { content: "<🌊" } },
  { end: 4, delta: { content: "b" } },
  { end: 5, state: "MAYBE", held_from: 4, held_reason: 1, moves: 1 },
  { end: 5, delta: { content: "<" }, sources: [["content", 4, 5]] },
];
const held = () => new Run({ text: "a<🌊b<", steps: STEPS, findings: [{ step: 4 }] });

Deno.test("a sticky key holds until it changes, and one never given is not reported", () => {
  const run = held();
  assert.deepEqual(STEPS.map((_, i) => run.at(i).heldFrom), [null, 1, null, null, 4, 4]);
  assert.equal(run.at(3).state, "CONTENT");
  assert.equal(run.at(3).stack, undefined);
  assert.deepEqual([run.reports("state"), run.reports("stack")], [true, false]);
});

Deno.test("a number stands for an earlier step's reason or moves", () => {
  const run = held();
  assert.deepEqual([run.at(4).moves, run.at(5).moves], [[MOVE], []]);
  assert.equal(run.at(5).heldReason, "Perhaps a tag.");
  assert.deepEqual([0, 3, 5].map((i) => run.lastMoveStep(i)), [undefined, 1, 4]);
});

Deno.test("a delta comes from its sources, or else from its chunk", () => {
  assert.deepEqual(held().rangesOf(5, "content"), [[4, 5]]);
  assert.deepEqual(held().rangesOf(3, "content"), [[3, 4]]);
});

Deno.test("running to a stop never stays on the present step", () => {
  const run = held();
  assert.deepEqual([run.nextStop("state", 2, 1), run.nextStop("state", 2, -1)], [4, 1]);
  assert.deepEqual([run.nextStop("finding", 0, 1), run.nextStop("finding", 4, 1)], [4, undefined]);
  assert.deepEqual(run.stops.busy, [0, 1, 2, 4]);
});

Deno.test("offsets count code points", () => {
  const run = new Run(traceOf(["🌊a", "", "bc"], { spans: [[1, "marker"], [4, "content"]] }));
  assert.deepEqual([0, 1, 2, 3, 4].map((offset) => run.stepReading(offset)), [0, 0, 2, 2, 3]);
  assert.deepEqual([0, 1, 4].map((offset) => run.fateAt(offset)), ["marker", "content", undefined]);
  assert.deepEqual(run.cuts(), [2]);
});

Deno.test("an engine that failed on a chunk never reached the flush", () => {
  assert.equal(new Run(frozen("trace-v1-failed.json")).flush, null);
  assert.equal(new Run(traceOf(["a"], { failure: { step: 1 } })).flush, 1);
  assert.equal(new Run(traceOf(["a"], { failure: { step: null } })).flush, 1);
});

Deno.test("a run knows from its trace alone what kind of engine made it", () => {
  const kinds = ["builtin", "client", "vllm"].map((name) => {
    const run = new Run(frozen(`trace-v1-${name}.json`));
    return [run.parsedByServer, run.hasInternals];
  });
  assert.deepEqual(kinds, [[false, false], [true, false], [false, true]]);
});

Deno.test("a live run grows, and goes by its deltas where its spans lag", () => {
  const start = {
    text: "a",
    steps: [{ end: 1, delta: { content: "a" } }],
    spans: [[1, "content"]],
  };
  const run = new Run(start, { live: true })
    .grownBy({ text: "bc", steps: [{ end: 3, delta: { reasoning: "bc" } }] });
  assert.deepEqual([run.text.slice(0, 3), run.last, run.flush], ["abc", 1, null]);
  assert.deepEqual([run.fateAt(0), run.fateAt(2)], ["content", "reasoning"]);
  assert.deepEqual([run.client.content.text, run.client.reasoning.text], ["a", "bc"]);
});
