import assert from "node:assert/strict";
import { BLANK_INPUTS, dropOutdated, Inputs, requestFor } from "../../assets/js/page/inputs.js";
import { applyEdit } from "../../assets/js/page/line-endings.js";

const given = (fields) => ({ ...BLANK_INPUTS, ...fields });
const TOOLS = '[{"function": {"name": "tide"}}]';

Deno.test("a user's change is amended, a load is not, and watchers hear which it was", () => {
  const inputs = new Inputs((_, after) => ({ ...after, raw: true }));
  const heard = [];
  inputs.watch(({ source, raw }, cause) => heard.push([source, raw, cause]));
  inputs.type({ source: "a" });
  inputs.choose({ source: "b" });
  inputs.load({ source: "c", tools: null, unknown: 1 });
  assert.deepEqual(heard, [["a", true, "typing"], ["b", true, "choice"], ["c", false, "load"]]);
  assert.deepEqual(inputs.value, given({ source: "c" }));
});

Deno.test("a request has null for blanks, and the definition only while it is the format", () => {
  const request = requestFor(given({ tools: " \n", definition: "{}" }));
  assert.deepEqual([request.format, request.tools, request.tokenizer], ["auto", null, null]);
  assert.ok(!("definition" in request || "stream" in request));
  assert.equal(requestFor(given({ format: "own", definition: "{}" })).format, "{}");
});

Deno.test("a tokenizer is sent only to cut by tokens or to read ids", () => {
  const sent = (fields) => requestFor(given({ tokenizer: "t", ...fields })).tokenizer;
  assert.deepEqual([sent({ chunking: "tokens:1" }), sent({ source: "ids = [1, 2]" })], ["t", "t"]);
  assert.deepEqual([sent({ source: "Hi" }), sent({ source: "[1, 2]", raw: true })], [null, null]);
});

Deno.test("a cut and a second parse go with the chunks and the text that they were about", () => {
  const before = given({ source: "a", reparse: true, cut_after: 2 });
  const left = (patch) => {
    const { reparse, cut_after } = dropOutdated(before, { ...before, ...patch });
    return [reparse, cut_after];
  };
  assert.deepEqual(left({ tools: TOOLS }), [true, 2]);
  assert.deepEqual(left({ chunking: "whole" }), [true, null]);
  assert.deepEqual(left({ source: "b" }), [false, null]);
});

Deno.test("an edit keeps the carriage returns that the text box hides", () => {
  assert.equal(applyEdit("a\r\nb\rc", "a\nbb\nc"), "a\r\nbb\rc");
  assert.equal(applyEdit("a\r\nb\r\nc", "a\nbc"), "a\r\nbc");
  assert.equal(applyEdit("a\rb\nc", "a\n\nc"), "a\n\nc");
});
