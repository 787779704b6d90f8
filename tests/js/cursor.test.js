import assert from "node:assert/strict";
import { Alignment } from "../../assets/js/model/alignment.js";
import { Cursor } from "../../assets/js/model/cursor.js";
import { mostTellingStep, samePlace } from "../../assets/js/model/landing.js";
import { Run } from "../../assets/js/model/run.js";
import { traceOf } from "./traces.js";

const runOf = (chunks, more) => new Run(traceOf(chunks, more));

function cursorAt(run, index) {
  const cursor = new Cursor();
  cursor.open(run, index);
  return cursor;
}

Deno.test("a cursor stays inside its run, and tells watchers only of real moves", () => {
  const cursor = new Cursor();
  const [steps, runs] = [[], []];
  cursor.watch(({ index }) => steps.push(index));
  cursor.watchRun((run) => runs.push(run));
  cursor.moveBy(1);
  const run = runOf(["a", "b"]);
  cursor.open(run, 99);
  cursor.moveBy(1);
  cursor.runTo("delta", -1);
  cursor.runTo("finding", 1);
  cursor.moveTo(-5);
  assert.deepEqual([steps, runs], [[2, 1, 0], [run]]);
});

Deno.test("after an edit the cursor keeps its place if what it had read is unchanged", () => {
  const cursor = cursorAt(runOf(["ab", "cd", "ef"]), 1);
  assert.equal(samePlace(cursor, runOf(["ab", "cd", "XY", "Z"])), 1);
  assert.equal(samePlace(cursor, runOf([..."abcdef"])), 3);
  assert.equal(samePlace(cursor, runOf(["aX", "cd", "ef"])), 3);
  cursor.moveTo(3);
  assert.equal(samePlace(cursor, runOf([..."abcdef"])), 6);
});

Deno.test("an example opens at its first finding, or deep in a call, or else at its end", () => {
  assert.equal(mostTellingStep(runOf([..."abc"], { findings: [{ step: 1 }, { step: 2 }] })), 1);
  assert.equal(mostTellingStep(runOf([..."abc"])), 3);
  const trace = traceOf([..."abcde"]);
  Object.assign(trace.steps[1], { stack: ["{"], withheld_suffix: "}" });
  Object.assign(trace.steps[4], { stack: [], withheld_suffix: "" });
  assert.equal(mostTellingStep(new Run(trace)), 2);
});

Deno.test("two runs are aligned wherever either ends a chunk", () => {
  const right = runOf(["a", "bcd"], { findings: [{ step: 1 }] });
  const alignment = new Alignment([runOf(["ab", "cd"]), right]);
  assert.deepEqual(alignment.steps, [
    { offset: 1, pair: [0, 0] },
    { offset: 2, pair: [0, 1] },
    { offset: 4, pair: [1, 1] },
    { offset: 4, pair: [2, 2] },
  ]);
  assert.equal(alignment.reaching([1, 0]), 2);
  assert.equal(alignment.nextStop("finding", 0, 1), 1);
});
