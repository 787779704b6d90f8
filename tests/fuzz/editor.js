/**
 * Fuzzes the editor's reading of a definition. Run as `deno run tests/fuzz/editor.js SECONDS`.
 *
 * The promise: any text has help at any offset, and a mistake at any of its keys is placed in it.
 */

import assert from "node:assert/strict";
import schema from "../../assets/definition.schema.json" with { type: "json" };
import { helpAt } from "../../assets/js/define/key-help.js";
import { keysIn, pathOf, placeOfMistake } from "../../assets/js/define/places.js";

const WORDS = ["calls", "syntax", "nested_tags", "answers", "open", "engines", "__proto__", "a.b"];
const PIECES = [...'{{[]},::"\\ \n1🌊', ...WORDS.flatMap((word) => [`"${word}"`, `"${word}":`])];
const below = (limit) => Math.floor(Math.random() * limit);

function check(text) {
  const keys = keysIn(text);
  assert.ok(Array.isArray(helpAt(schema, keys, below(text.length + 1)).more));
  const path = pathOf(keys[below(keys.length)]?.names ?? []);
  const { start, line } = placeOfMistake(text, `In the format's definition, '${path}' is wrong.`);
  assert.ok(start <= text.length && line <= text.split("\n").length);
}

const end = Date.now() + 1000 * Number(Deno.args[0]);
let tried = 0;
for (; Date.now() < end; tried++) {
  const text = Array.from({ length: below(40) }, () => PIECES[below(PIECES.length)]).join("");
  try {
    check(text);
  } catch (cause) {
    throw new Error(`${JSON.stringify(text)} breaks the promise.`, { cause });
  }
}
console.log(`editor: ${tried} inputs`);
