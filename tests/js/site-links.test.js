import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { Run } from "../../assets/js/model/run.js";
import { Source, WHOLE } from "../../assets/js/model/source.js";
import { Engines } from "../../assets/js/page/engines.js";
import { BLANK_INPUTS } from "../../assets/js/page/inputs.js";
import { destinations } from "../../assets/js/share/destinations.js";
import { takeLink } from "../../assets/js/share/link.js";
import { offerFor } from "../../assets/js/share/offer.js";
import { withoutPaths } from "../../assets/js/share/paths.js";
import { withKeySource, withLinesFrom } from "../../assets/js/share/trimming.js";
import { useAddress } from "./browser.js";
import { frozen } from "./traces.js";

const engines = new Engines({
  engines: {
    builtin: { name: "builtin", title: "built-in", capabilities: { reference: true } },
    vllm: { name: "vllm", title: "vLLM", capabilities: {} },
  },
}, {});
const noise = (length) => randomBytes(length / 2).toString("hex");

/** Step `i` runs function `i`, which has its frame, and the helper of the last function. */
function traceWithSource(size = 400) {
  const trace = frozen("trace-v1-vllm.json");
  const functionAt = (i) => ({ file: "a.py", name: `f${i}`, line: 10 * i, source: noise(size) });
  const frame = { file: "a.py", event: "return", value: "1", made_delta: true, locals: {} };
  trace.lines = trace.steps.map((_, i) => [["a.py", 10 * i], ["a.py", 90]]);
  trace.steps.forEach((step, i) => {
    Object.assign(step, { lines: i, frames: [{ ...frame, line: 10 * i, function: `f${i}` }] });
  });
  const functions = Array.from({ length: 10 }, (_, i) => functionAt(i));
  trace.code = { functions, wrong_step: 4, clue_step: null, whole: { lines: [["a.py", 80]] } };
  return trace;
}

function offer(trace, { status = "current", isSite = true, limit = 2e6, ...inputs } = {}) {
  const value = { ...BLANK_INPUTS, source: trace.text, engine: trace.engine.name, ...inputs };
  const context = { recognition: {}, engines, maxTextBytes: limit };
  return offerFor({ value, run: new Run(trace), index: 2, status, isSite }, context);
}

function opened({ fragment }) {
  useAddress(fragment);
  return takeLink(2e6);
}

const keysOf = ({ links }) => links.map(({ key }) => key);
const namesAt = (trace, where) => new Source(trace).at(where)?.views.map(({ name }) => name);

Deno.test("the dialog's sentence says for whom a link opens", () => {
  const said = (catalog, address) =>
    destinations(catalog, new URL(address)).map(({ words }) => words).join("\n");
  for (const host of ["localhost", "127.0.0.1:7860", "[::1]", "0.0.0.0"]) {
    assert.match(said({}, `http://${host}/`), /only on this machine.*--site/);
  }
  assert.match(said({}, "http://127.example.com/"), /anyone who can reach this server/);
  const share_site = "https://example.com/a/";
  assert.match(said({ share_site }, "http://localhost/"), /for anyone.*\/a\/\n.*server runs\.$/);
  assert.match(said({ in_browser: true }, `${share_site}?b#c`), /^.*for anyone.*\/a\/$/);
});

Deno.test("every stored link keeps the steps, the findings and the step, and is labelled", async () => {
  const trace = traceWithSource();
  const made = await offer(trace);
  const stored = ["whole", "key-steps", "telling", "no-source", "no-attributes"];
  assert.deepEqual([keysOf(made), made.usual.key], [[...stored, "inputs"], "whole"]);
  const sent = ({ steps }) => steps.map(({ end, delta, logs }) => [end, delta, logs]);
  for (const link of made.links.slice(0, -1)) {
    const { inputs, step } = await opened(link);
    const read = JSON.parse(inputs.source);
    assert.deepEqual([step, sent(read), read.findings], [2, sent(trace), trace.findings]);
    assert.match(read.notes[0], /stored steps of vLLM 0\.35\.0/);
    assert.equal(read.notes[1].startsWith("The link leaves out"), link.key !== "whole");
  }
});

Deno.test("less source is first that of this step and the wrong one, then of their frames", () => {
  const trace = traceWithSource();
  const key = withKeySource(trace, 2);
  const names = [1, 2, 4, WHOLE].map((where) => namesAt(key, where));
  assert.deepEqual(names, [undefined, ["f2", "f9"], ["f4", "f9"], undefined]);
  assert.equal(key.code.functions.length, 3);
  assert.deepEqual(namesAt(withKeySource(trace, 2, { onlyTelling: true }), 2), ["f2"]);
  trace.code.whole_is_wrong = true;
  assert.deepEqual(namesAt(withKeySource(trace, 2), WHOLE), ["f8"]);
});

Deno.test("lines that were recorded later go in the link, if they are of the same run", () => {
  const whole = traceWithSource();
  const first = withKeySource(whole, 2);
  assert.deepEqual(namesAt(withLinesFrom(first, [whole]), 6), ["f6", "f9"]);
  assert.equal(withLinesFrom(first, [{ ...whole, text: "another" }]), first);
});

Deno.test("the usual link fits a comment, and what cannot open is not offered", async () => {
  assert.equal((await offer(traceWithSource(12_000))).usual.key, "key-steps");
  const tight = await offer(traceWithSource(12_000), { limit: 10_000 });
  assert.deepEqual(keysOf(tight), ["no-source", "no-attributes", "inputs"]);
  const { links, usual } = await offer(traceWithSource(), { limit: 500 });
  assert.equal(links.length, 1);
  assert.match(usual.warning, /too large.*does not have vLLM.*not see the steps.*Export/);
  assert.equal((await opened(usual)).inputs.engine, "vllm");
});

Deno.test("a run that is not that of the inputs is never stored, nor are its cuts", async () => {
  for (const status of ["pending", "filling", "stale", "live"]) {
    const inputs = { source: "new", chunking: "tokens:1", tokenizer: "a/b" };
    const made = await offer(traceWithSource(), { status, ...inputs });
    assert.deepEqual(keysOf(made), ["inputs"]);
    assert.match(made.usual.warning, status === "stale" ? /no run/ : /not finished/);
    const { source, chunking } = (await opened(made.usual)).inputs;
    assert.deepEqual([source, chunking], ["new", "tokens:1"]);
  }
});

Deno.test("only what the site cannot run is stored", async () => {
  const isStored = async (name, inputs) =>
    (await offer(frozen(name), inputs)).usual.key === "whole";
  assert.ok(await isStored("trace-v1-failed.json"));
  assert.ok(await isStored("trace-v1-tokens.json", { chunking: "tokens:1", tokenizer: "a/b" }));
  assert.ok(await isStored("trace-v1-tokens.json", { source: "[1, 2]", tokenizer: "a/b" }));
  assert.ok(!await isStored("trace-v1-builtin.json", { tokenizer: "a/b" }));
  assert.ok(!await isStored("trace-v1-client.json", { engine: "builtin" }));
  assert.ok(!await isStored("trace-v1-vllm.json", { isSite: false }));
});

Deno.test("this machine's paths are taken out, and the model's stay", () => {
  const text = '{"path": "/home/ada/notes/todo.txt", "drive": "D:\\\\work\\\\a.txt"}';
  const scrubbed = (message) => {
    const steps = [{ logs: [{ message }], changed: { text: message } }];
    const { steps: [step] } = withoutPaths({ engine: {}, text, steps });
    assert.equal(step.changed.text, step.logs[0].message);
    return step.changed.text;
  };
  for (
    const [message, expected = message] of [
      ['File "/home/ada/my src/p.py", line 3', 'File "…/p.py", line 3'],
      ["in /Users/Ada King/src/p.py:3, at /home/bob.", "in …/p.py:3, at …"],
      ["'a\\n/opt/x/y.so' file:///opt/x/y PATH=/a/b:~/c/d/e", "'a\\n…/y.so' file://…/y PATH=…:…/e"],
      ["'C:\\\\Users\\\\ada\\\\p.py' C:\\Users\\ada", "'…/p.py' …"],
      ["(200 long) …'da/private/p.py'", "(200 long) …'…'"],
      ["'/home/ada/no' '/home/a…s/todo.txt' …'da/notes/todo.txt' D:\\work\\a.txt"],
      ["</a></b> https://example.com/a/b vllm/a/b.py POST /v1/chat/completions 1/2/3 …/p.py"],
    ]
  ) assert.equal(scrubbed(message), expected);
});

Deno.test("paths leave a failure, a tokenizer and the user's code, but no delta", () => {
  const path = "/srv/ada/own";
  const steps = [{ delta: { content: "/made/up/here" } }];
  const code = { functions: [{ source: `open("${path}")` }] };
  const trace = { text: "", steps, tokenizer: path, failure: { message: path }, code };
  const read = withoutPaths({ ...trace, engine: { plugin: "p.py" } });
  assert.deepEqual([JSON.stringify(read).includes("ada"), read.steps], [false, steps]);
  assert.deepEqual(withoutPaths({ ...trace, engine: {} }).code, code);
});
