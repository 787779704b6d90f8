/** What the searches promise for any input, tried on one that a seed makes. */

import assert from "node:assert/strict";
import { describes } from "../../assets/js/lib/model-names.js";
import { findMatches } from "../../assets/js/model/matches.js";
import { unitInText } from "../../assets/js/model/paste-offset.js";
import { Run } from "../../assets/js/model/run.js";
import { traceOf } from "./traces.js";

const PIECES = [..."ab\\\"'nu03/\n\t:[(.*$+_É🌊", "\ud800", "\\u00e9", ".x", " to ", " and later"];

/** `seed` is a whole number from 1. */
export function checkSearches(seed) {
  const below = (limit) => (seed = seed * 48271 % 2147483647) % limit;
  const word = () =>
    Array.from({ length: 1 + below(6) }, () => PIECES[below(PIECES.length)]).join("");
  const query = word();
  const text = `${word()} ${query} ${word()}`;
  for (const spelled of [text, JSON.stringify(text)]) {
    const { input, deltas } = findMatches(new Run(traceOf([...spelled])), query);
    assert.ok(input.length > 0, query);
    assert.deepEqual(input.map(({ step }) => step), deltas.map(({ step }) => step), query);
  }
  const unit = unitInText(word() + word(), below(12), query);
  assert.ok(unit === null || unit < query.length);
  assert.notEqual(describes(word(), word())?.length, 0);
}
