/** Finding text in a run, and a run's text in its paste. */

import assert from "node:assert/strict";
import { Cursor } from "../../assets/js/model/cursor.js";
import { findMatches, firstFrom, placeOf } from "../../assets/js/model/matches.js";
import { unitInText } from "../../assets/js/model/paste-offset.js";
import { Run } from "../../assets/js/model/run.js";
import { StepIndex } from "../../assets/js/model/step-index.js";
import { checkSearches } from "./search-promises.js";
import { traceOf } from "./traces.js";

function places(matches) {
  return matches.map(({ step, start, end }) => [step, start, end]);
}

function texts(text, query) {
  const run = new Run(traceOf([text]));
  return findMatches(run, query).input.map(({ start, end }) => run.text.slice(start, end));
}

Deno.test("a word is found across chunks, in any case, at the step that completes it", () => {
  const { input, deltas } = findMatches(new Run(traceOf(["🌊 Br", "e", "st, br", "est"])), "brest");
  assert.deepEqual(places(input), [[2, 2, 7], [3, 9, 14]]);
  assert.deepEqual(places(deltas), [[2, 3, 8], [3, 10, 15]]);
});

Deno.test("the deltas are searched field by field, and come in step order", () => {
  const trace = traceOf(["a", "b", "c", "d"]);
  const call = (index, update) => ({ tool_calls: [{ index, function: update }] });
  trace.steps[0].delta = call(0, { name: "tide", arguments: '{"ti' });
  trace.steps[1].delta = { content: "de ti", reasoning: "tide" };
  trace.steps[2].delta = call(0, { arguments: 'de": 1}' });
  const { input, deltas } = findMatches(new Run(trace), "tide");
  assert.deepEqual(input, []);
  assert.deepEqual(places(deltas), [[0, 0, 4], [1, 0, 4], [2, 2, 6]]);
});

Deno.test("text is found however it is escaped, and so is a query with escapes", () => {
  const spellings = [
    'É "🌊"\n\\',
    String.raw`\u00c9 \"\ud83c\udf0a\"\n\\`,
    String.raw`é \"🌊\"\n\\`,
  ];
  for (const query of spellings) assert.deepEqual(texts(spellings.join("|"), query), spellings);
  assert.deepEqual(texts(String.raw`C:\new or C:\\new`, "C:\\new"), ["C:\\new", "C:\\\\new"]);
});

Deno.test("a query is never a pattern, and a row of backslashes ends", () => {
  assert.deepEqual(texts("a.c abc [f(", "a.c"), ["a.c"]);
  assert.deepEqual(texts("a.c abc [f(", "[f("), ["[f("]);
  assert.deepEqual(texts("\\".repeat(500), `${"\\".repeat(150)}x`), []);
  assert.deepEqual(texts("abc", ""), []);
});

Deno.test("the nearest match goes round, and a mark outlasts growth but not another text", () => {
  const run = new Run(traceOf(["ab", "c", "ab"]), { live: true });
  const { deltas } = findMatches(run, "ab");
  assert.deepEqual([0, 1, 2, 3].map((step) => firstFrom(deltas, step)), [0, 1, 1, 0]);
  const cursor = new Cursor();
  cursor.open(run, 0);
  cursor.pointOut(deltas[1]);
  const steps = [{ end: 7, delta: { content: "ab" } }];
  cursor.open(run.grownBy({ text: "ab", steps }), cursor.index);
  const grown = findMatches(cursor.run, "ab").deltas;
  assert.deepEqual([cursor.index, grown.length, placeOf(grown, cursor.mark)], [2, 3, 1]);
  cursor.open(new Run(traceOf(["ab", "c", "ab", "d"])), 2);
  assert.equal(placeOf(findMatches(cursor.run, "ab").deltas, cursor.mark), 1);
  cursor.open(new Run(traceOf(["ab", "c", "xy"])), 0);
  assert.equal(cursor.mark, null);
});

Deno.test("a run that is still arriving has only the matches that it has steps for", () => {
  const trace = traceOf(["ab", "ab", "ab"]);
  const index = new StepIndex();
  index.catchUp(trace.steps);
  const soFar = new Run({ ...trace, steps: trace.steps.slice(0, 2) }, { live: true, index });
  const { input, deltas } = findMatches(soFar, "ab");
  assert.deepEqual([input.length, deltas.length], [2, 2]);
});

Deno.test("a place in a paste leads to its character, or to none", () => {
  const text = 'é\n"Hi" there';
  const at = (paste) => unitInText(paste.replace("^", ""), paste.indexOf("^"), text);
  assert.equal(at('```\né\n"^Hi" there\n```'), 3);
  assert.equal(at(`${text}^`), null);
  assert.equal(at(String.raw`["\u00e9\n\"H", "i\" ^there"]`), 7);
  assert.equal(at(String.raw`["\u00^e9\n\"H", "i\" there"]`), 0);
  assert.equal(at(String.raw`['é\n"^H', 'i" there']`), 3);
  const events = String.raw`data: {"id": "x", "text": "é\n"}|^data: {"text": "\"Hi\" there"}`;
  assert.equal(at(events.replace("|", "\n")), 2);
  assert.equal(at(String.raw`[{'t': 'é\n"H'}, {'t': 'i" ^there'}]`), 7);
  assert.equal(at('["é", "^other"]'), null);
});

Deno.test("a megabyte of escaped quotes is read, in a string or in none", () => {
  const text = '"'.repeat(500_000);
  assert.equal(unitInText(JSON.stringify(text), 2001, text), 1000);
  assert.equal(unitInText(JSON.stringify(text).slice(0, -1), 2001, text), null);
});

Deno.test("any piece of any text is found, and no query or click throws", () => {
  for (let seed = 1; seed <= 200; seed++) checkSearches(seed);
});
