import assert from "node:assert/strict";
import { amend, asBrought } from "../../assets/js/page/changes.js";
import { chosenIn } from "../../assets/js/page/chosen-settings.js";
import { Engines } from "../../assets/js/page/engines.js";
import { BLANK_INPUTS, requestFor, SETTINGS } from "../../assets/js/page/inputs.js";
import { holdsSavedTrace } from "../../assets/js/page/saved-trace.js";
import { writeLink } from "../../assets/js/share/link.js";
import { Browser, CATALOG } from "./tab.js";
import { frozen } from "./traces.js";

const given = (fields) => ({ ...BLANK_INPUTS, ...fields });
const changed = (before, patch, cause = "replace") => amend(before, { ...before, ...patch }, cause);
const TEXT = "The text that was there before.";
const LASTING = {
  engine: "vllm",
  format: "hermes",
  tools: "[]",
  tokenizer: "t",
  chat_template: "c",
};
const PASSING = {
  starts_in_reasoning: true,
  finish_reason: "length",
  chunking: "tokens:1",
  raw: true,
  tool_parser: "pythonic",
  reasoning_parser: "none",
  reparse: true,
  cut_after: 2,
  capture: 2,
  skip_special_tokens: false,
};
const TRACE = JSON.stringify(frozen("trace-v1-vllm.json"));

Deno.test("a new text keeps only what the user said of their model and server", () => {
  const before = given({ source: TEXT, definition: "{}", stream: {}, ...LASTING, ...PASSING });
  const after = changed(before, { source: "Mine" });
  assert.deepEqual(after, given({ source: "Mine", definition: "{}", ...LASTING }));
});

Deno.test("what an example brought outlasts an edit, but not a paste after that edit", () => {
  const example = asBrought(given({ source: TEXT, ...LASTING }));
  const edited = changed(example, { source: TEXT.slice(0, 9) }, "typing");
  assert.deepEqual(edited, { ...example, source: TEXT.slice(0, 9) });
  assert.deepEqual(changed(edited, { source: "Mine" }), given({ source: "Mine" }));
  const picked = changed(edited, { format: "mistral" }, "choice");
  assert.deepEqual(
    changed(picked, { source: "Mine" }),
    given({ source: "Mine", format: "mistral" }),
  );
});

Deno.test("a paste of nearly the same text is an edit, but for its cuts and parsers", () => {
  const kept = { finish_reason: "length", engine: "vllm" };
  const before = given({ source: TEXT, chunking: "cuts:3", tool_parser: "pythonic", ...kept });
  const source = TEXT.replace("x", "s");
  assert.deepEqual(changed(before, { source }), given({ source, ...kept }));
});

Deno.test("settings that are made before there is a text apply to it", () => {
  const before = given({ chunking: "whole", ...LASTING });
  assert.deepEqual(changed(before, { source: "Mine" }, "choice"), { ...before, source: "Mine" });
});

Deno.test("every setting that is not on its default is named, and can be cleared", () => {
  const engines = new Engines(CATALOG, {});
  const chosen = chosenIn(given({ ...LASTING, ...PASSING }), engines);
  assert.equal(new Set(chosen.map(({ words }) => words)).size, SETTINGS.length);
  assert.deepEqual(given(Object.assign({}, ...chosen.map((each) => each.clearing))), BLANK_INPUTS);
  assert.deepEqual(chosenIn(BLANK_INPUTS, engines), []);
});

Deno.test("a trace is known in a fence or with sorted keys, but not inside a call", () => {
  const sorted = JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(TRACE)).sort()));
  const texts = [sorted, `See:\n\`\`\`json\n${TRACE}\n\`\`\``, `<tool_call>${TRACE}</tool_call>`];
  assert.deepEqual(texts.map(holdsSavedTrace), [true, true, false]);
});

Deno.test("a saved trace opens as stored whatever was chosen, and the pickers follow it", async () => {
  const tab = await new Browser().open();
  await tab.choose({ ...LASTING, ...PASSING, engine: "builtin" });
  tab.requests.length = 0;
  await tab.paste(TRACE);
  assert.deepEqual(tab.requests, [requestFor(given({ source: TRACE }))]);
  const { engine, tool_parser, reasoning_parser, tools } = tab.inputs.value;
  assert.deepEqual([engine, tool_parser, reasoning_parser], ["vllm", "pythonic", "none"]);
  assert.deepEqual(JSON.parse(tools), JSON.parse(TRACE).tools);
  assert.deepEqual((await tab.reload()).requests, tab.requests);
  assert.deepEqual((await tab.paste("Mine")).inputs.value, given({ source: "Mine" }));
});

Deno.test("a saved trace is run again only by choice, which can be taken back", async () => {
  const tab = await (await new Browser().open()).paste(TRACE);
  const [asStored] = tab.requests.slice(-1);
  await tab.take("Run it again");
  const { engine, tool_parser, chunking } = tab.requests.at(-1);
  assert.deepEqual([engine, tool_parser, chunking], ["vllm", "pythonic", "recorded"]);
  assert.match(tab.notes[0], /a new run/);
  await tab.take("Show it as stored");
  assert.deepEqual(tab.requests.at(-1), asStored);
  await tab.choose({ engine: "builtin", tool_parser: null, reasoning_parser: null, tools: "" });
  assert.notDeepEqual(tab.requests.at(-1), asStored);
});

Deno.test("a link to a saved trace runs it again only if it has a setting", async () => {
  const opened = async (fields) => {
    const tab = await new Browser().open(await writeLink({ source: TRACE, ...fields }, 100_000));
    return [tab.inputs.value.saved, tab.inputs.value.engine];
  };
  assert.deepEqual(await opened({}), ["stored", "vllm"]);
  assert.deepEqual(await opened({ chunking: "whole" }), ["again", "builtin"]);
});
