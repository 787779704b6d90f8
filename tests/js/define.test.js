import assert from "node:assert/strict";
import schema from "../../assets/definition.schema.json" with { type: "json" };
import { hasReached } from "../../assets/js/define/definition-lesson.js";
import { helpAt } from "../../assets/js/define/key-help.js";
import { keysIn, pathOf, placeOfMistake } from "../../assets/js/define/places.js";

const TEXT = `{
  "version": 2,
  "summary": "🌊 {\\"open\\": [", "extends": "hermes",
  "rename": {"<think>": "<t>",
    "<b>": "<c>"},
  "answers": [
    {"open": "<a>", "close": "</a>"},
    {"open": "<b>",
     "close": 3}
  ],
  "calls": {
    "syntax": "nested_tags",
    "framing": "newline"
  }
}`;

function pointed(message, text = TEXT) {
  const { start, end, line, brief } = placeOfMistake(text, message);
  return [line, text.slice(start, end), brief];
}

const about = (rest) => pointed(`In the format's definition, ${rest}.`);

Deno.test("a mistake is placed at its own key, and not at another of that name", () => {
  assert.deepEqual(about("'calls.framing' cannot be 'newline'. Choose from: none"), [
    13,
    '"framing"',
    "cannot be 'newline'",
  ]);
  assert.deepEqual(about("'answers[1].close' must be text").slice(0, 2), [9, '"close"']);
  assert.deepEqual(about("'rename' has '<b>', which hermes lacks").slice(0, 2), [5, '"<b>"']);
  const twice = '{"name": "a",\n"name": 3}';
  assert.equal(pointed("In the format's definition, 'name' must be a word.", twice)[0], 2);
});

Deno.test("a key that is not in the text is placed at what would hold it", () => {
  assert.deepEqual(about("'calls.call' is missing. The tags"), [
    11,
    '"calls"',
    "calls.call is missing",
  ]);
  assert.deepEqual(about("'thinking.open' is missing").slice(0, 2), [1, "{"]);
  assert.deepEqual(pointed("Too long.", "\n [1]"), [2, "[", "Too long."]);
});

Deno.test("a syntax error is placed by its line, and by its column in code points", () => {
  const message = "Invalid JSON in the format's definition: Expecting value (line 2, column 6).";
  assert.deepEqual(pointed(message, '{\n"🌊": x}'), [2, "x", "Expecting value"]);
});

Deno.test("every start of a definition has keys, a place and help", () => {
  const whole = keysIn(TEXT).map(({ names }) => pathOf(names));
  for (let end = 0; end <= TEXT.length; end++) {
    const keys = keysIn(TEXT.slice(0, end));
    const paths = keys.map(({ names }) => pathOf(names)).slice(0, -1);
    assert.deepEqual(paths, whole.slice(0, paths.length));
    assert.ok(Array.isArray(helpAt(schema, keys, end).more));
  }
  for (const odd of ["]}:,", "[".repeat(29_000), '{"__proto__": {"constructor": [[1]]}}']) {
    assert.ok(helpAt(schema, keysIn(odd), odd.length - 4).more.includes("calls"));
  }
});

Deno.test("the help is for the key at the caret, in the syntax that is chosen", () => {
  const at = (word, text = TEXT) => helpAt(schema, keysIn(text), text.lastIndexOf(word));
  const framing = at("newline");
  assert.equal(framing.path, "calls.framing");
  assert.match(framing.description, /newlines/);
  assert.ok(framing.choices.includes("blank_line_before"));
  assert.ok(framing.more.includes("wrapper_per_call"));
  assert.ok(!framing.more.includes("framing") && !framing.more.includes("keys"));
  assert.ok(at("nested_tags").choices.includes("json_in_tags"));
  assert.match(at("3}").description, /^The marker that closes it/);
  assert.deepEqual(at("}}", '{"calls": {}}').more, ["syntax"]);
});

Deno.test("a lesson's step is done by its result, or by that of a later one", () => {
  const steps = [{ mistake: "a" }, { spans: [1] }, { spans: [2] }, { sample: ["s"] }]
    .map((goal) => ({ goal }));
  const done = (outcome) => steps.map((_, at) => hasReached(steps, at, outcome));
  assert.deepEqual(done({ mistake: "b" }), [false, false, false, false]);
  assert.deepEqual(done({ spans: [2], sample: [] }), [true, true, true, false]);
  assert.deepEqual(done({ spans: [1], sample: ["s"] }), [true, true, false, false]);
  assert.deepEqual(done({ spans: [2], sample: ["s"] }), [true, true, true, true]);
});
