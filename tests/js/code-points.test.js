import assert from "node:assert/strict";
import { CodePoints } from "../../assets/js/model/code-points.js";

Deno.test("every slice agrees with slicing an array of code points", () => {
  for (const text of ["", "plain", "🌊", "a🌊b👋🏽", "🌊🌊\ud83cx\udf0a"]) {
    const [points, expected] = [new CodePoints(text), Array.from(text)];
    assert.equal(points.length, expected.length);
    for (let start = 0; start <= expected.length; start++) {
      for (let end = start; end <= expected.length; end++) {
        assert.equal(points.slice(start, end), expected.slice(start, end).join(""));
      }
    }
  }
});
