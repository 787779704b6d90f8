import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { takeLink, writeLink } from "../../assets/js/share/link.js";
import { useAddress } from "./browser.js";
import { frozen } from "./traces.js";

const LIMIT = 100_000;
const fragmentOf = (json) => `#v1.${deflateSync(json).toString("base64url")}`;

function open(fragment) {
  useAddress(fragment);
  return takeLink(LIMIT);
}

Deno.test("a link gives back what was said, and holds nothing else", async () => {
  const inputs = {
    source: "Zürich 🌊\r\n\ud83c",
    raw: false,
    cut_after: 0,
    capture: 2,
    skip_special_tokens: null,
  };
  const fragment = await writeLink({ ...inputs, tools: "", stream: { notes: [] }, step: 3 }, LIMIT);
  assert.match(fragment, /^#v1\.[\w-]+$/);
  assert.deepEqual(await open(fragment), { inputs, step: 3 });
});

Deno.test("a link leaves the address once it is taken, and another fragment stays", async () => {
  assert.deepEqual(await open("#top"), {});
  assert.equal(location.hash, "#top");
  await open(fragmentOf("{}"));
  assert.equal(location.href, "http://localhost/app?view=1");
});

Deno.test("a released link keeps its engine, parsers and step", async () => {
  const { inputs, step } = await open(frozen("link-v1-engine.json").fragment);
  const { engine, tool_parser, reasoning_parser } = inputs;
  assert.deepEqual([engine, tool_parser, reasoning_parser, step], ["vllm", "hermes", "qwen3", 11]);
});

Deno.test("unknown fields and a step that is no integer are ignored", async () => {
  const link = await open(fragmentOf('{"source": "a", "stream": {}, "step": 1.5}'));
  assert.deepEqual(link, { inputs: { source: "a", skip_special_tokens: false }, step: undefined });
});

Deno.test("a link keeps the choice about special tokens, and an older one keeps them", async () => {
  const skipsIn = async (fragment) => (await open(fragment)).inputs.skip_special_tokens;
  for (const choice of [null, true, false]) {
    const fragment = await writeLink({ source: "a", skip_special_tokens: choice }, LIMIT);
    assert.equal(await skipsIn(fragment), choice);
  }
  assert.equal(await skipsIn(frozen("link-v1-engine.json").fragment), false);
  const source = JSON.stringify(frozen("trace-v1-vllm.json"));
  assert.equal(await skipsIn(fragmentOf(JSON.stringify({ source }))), null);
});

Deno.test("a bad link says what is wrong with it", async () => {
  const problems = [
    [fragmentOf('{"source": "abc def"}').slice(0, -6), /damaged/],
    ["#v1.%%%", /damaged/],
    [fragmentOf("[]"), /damaged/],
    [fragmentOf("null"), /damaged/],
    [fragmentOf('{"raw": "yes"}'), /damaged/],
    [fragmentOf('{"skip_special_tokens": "maybe"}'), /damaged/],
    ["#v7.abc", /version 7/],
    [fragmentOf(JSON.stringify({ source: "a".repeat(LIMIT + 1) })), /limit of 0\.1 MB/],
    [fragmentOf(" ".repeat(50 * LIMIT)), /limit of 0\.1 MB/],
  ];
  for (const [fragment, expected] of problems) {
    assert.match((await open(fragment)).problem, expected);
  }
});

Deno.test("no link is made that would not open", async () => {
  await assert.rejects(
    writeLink({ source: "é".repeat(LIMIT / 2 + 1) }, LIMIT),
    /The input is over/,
  );
  await assert.rejects(writeLink({ source: "\0".repeat(LIMIT) }, LIMIT), /With its escapes/);
  const source = "a".repeat(LIMIT);
  assert.equal((await open(await writeLink({ source }, LIMIT))).inputs.source, source);
});
