import assert from "node:assert/strict";
import { correcting, correctionsIn, triageRequestFor } from "../../assets/js/page/report.js";
import { writeLink } from "../../assets/js/share/link.js";
import { maybeRange } from "../../assets/js/triage/places.js";
import { Triage } from "../../assets/js/triage/triage.js";
import { after } from "./browser.js";
import { Browser } from "./tab.js";

const REPORT = "### The call is lost, in every release that I have tried so far, since 1.0";
const run = (role, engine, step) => ({
  roles: [role],
  message: {},
  step,
  settings: { engine, tool_parser: "hermes", chunking: "cuts:3" },
});
const RUNS = [run("reported", "vllm@1.0", 2), run("newest", "vllm", null)];

/** A tab with a triage, whose requests are in `asked` with what answers each. */
async function open() {
  const page = await new Browser().open();
  page.asked = [];
  const stream = {
    start: (fields, answer, end) => page.asked.push({ fields, answer, end, isStopped: false }),
    stop: () => page.asked.length && (page.asked.at(-1).isStopped = true),
  };
  const engines = {
    watch: (watcher) => (page.hearOfEngines = watcher),
    status: (key) => ({ installed: key === page.installed }),
  };
  page.triage = new Triage({ ...page, engines, stream });
  page.answer = async (triage = { runs: RUNS }) => {
    await after();
    page.asked.at(-1).answer({ triage });
    await page.settled();
  };
  return page;
}

function given(page) {
  const { source: _, ...fields } = triageRequestFor(page.inputs.value);
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value && value !== "auto"),
  );
}

Deno.test("plain output is not triaged, and a report is traced once", async () => {
  const page = await (await open()).paste("plain");
  await after();
  assert.deepEqual(page.asked, []);
  await page.paste(REPORT);
  await after();
  assert.deepEqual([page.asked.length, page.traced], [1, ["example", "plain", REPORT]]);
});

Deno.test("settings of an earlier text do not correct a report, even if they fail", async () => {
  for (const tools of ["[1]", "{"]) {
    const page = await (await open()).paste("plain");
    await page.choose({ tools, engine: "vllm", format: "xlam" });
    await page.paste(REPORT);
    assert.deepEqual([given(page), page.inputs.value.engine, page.error], [{}, "builtin", null]);
    assert.equal((await page.take("Back to the previous run")).tools, tools);
  }
});

Deno.test("tools that were typed before any text stay in the history", async () => {
  const page = await (await open()).paste("");
  await page.choose({ tools: "[1]" });
  await page.choose({ source: REPORT });
  assert.deepEqual(page.store.list().map(({ inputs }) => inputs.tools), ["", "[1]"]);
});

Deno.test("the stepper goes to the wrong step, and showing a run corrects nothing", async () => {
  const page = await (await open()).paste(REPORT);
  await page.answer();
  assert.deepEqual([page.inputs.value.engine, page.cursor.index], ["vllm@1.0", 2]);
  page.triage.show(RUNS[1]);
  await page.choose({ engine: "other" });
  await page.answer();
  assert.deepEqual([page.asked.length, given(page), page.inputs.value.engine], [1, {}, "other"]);
});

Deno.test("a stepper that the user has taken over stays where it is", async () => {
  const page = await (await open()).paste(REPORT);
  page.triage.letBe();
  await page.answer();
  assert.equal(page.inputs.value.engine, "builtin");
});

Deno.test("a correction asks again, and drops the run that the last answer lent", async () => {
  const page = await (await open()).paste(REPORT);
  await page.answer();
  await page.choose(correcting(page.inputs.value, { model: "m" }));
  await after();
  assert.deepEqual(page.asked.map(({ isStopped }) => isStopped), [true, false]);
  const { engine, chunking } = page.inputs.value;
  assert.deepEqual([page.triage.answer, engine, chunking], [null, "builtin", null]);
  assert.equal(page.asked[1].fields.model, "m");
});

Deno.test("a needed release that is installed elsewhere has the triage run again", async () => {
  const page = await (await open()).paste(REPORT);
  await page.answer({ runs: [], needed: [{ engine: "vllm@1.0" }] });
  page.asked[0].end();
  for (const [installed, requests] of [["vllm", 1], ["vllm@1.0", 2]]) {
    page.installed = installed;
    page.hearOfEngines();
    await after();
    assert.equal(page.asked.length, requests);
  }
});

Deno.test("corrections last through an edit, and not past the next paste", async () => {
  for (const next of ["plain", REPORT.replace("1.0", "1.1")]) {
    const page = await (await open()).paste(REPORT);
    await page.choose({ ...correcting(page.inputs.value, { model: "m" }), tools: "[1]" });
    await page.choose({ source: `${REPORT}.` });
    assert.deepEqual(given(page), { tools: "[1]", model: "m" });
    await page.paste(next);
    assert.deepEqual([given(page), Boolean(page.triage.asked)], [{}, next !== "plain"]);
  }
});

Deno.test("a reload and a link keep the corrections, the run and the step", async () => {
  const page = await (await open()).paste(REPORT);
  await page.choose(correcting(page.inputs.value, { model: "m" }));
  await page.answer();
  page.cursor.moveTo(4);
  const link = await writeLink({ ...page.inputs.value, step: 4 }, 1000);
  for (const other of [await page.reload(), await new Browser().open(link)]) {
    const { engine } = other.inputs.value;
    assert.deepEqual([given(other), engine, other.cursor.index], [{ model: "m" }, "vllm@1.0", 4]);
  }
});

Deno.test("a link that does not know of reports keeps its settings", async () => {
  const link = await writeLink({ source: REPORT, engine: "vllm", step: 3 }, 1000);
  const { inputs: { value }, cursor } = await new Browser().open(link);
  assert.deepEqual([Boolean(value.report), value.engine, cursor.index], [true, "vllm", 3]);
});

Deno.test("a report with no output is triaged, and is no error", async () => {
  const page = await (await open()).paste("### empty");
  assert.deepEqual([page.error, page.triage.asked.source], [null, "### empty"]);
});

Deno.test("corrections that make no sense are left out", () => {
  for (const report of ["{", "null", '{"model": 3, "lent": 1, "install": true}']) {
    assert.deepEqual(correctionsIn({ report }), {});
  }
});

Deno.test("a place is found past emoji and CRLF, and inside a report's JSON", () => {
  const text = "🐛 <a>\r\nsay <a>";
  const where = { start: 11, end: 14 };
  assert.deepEqual(maybeRange(text, undefined, where), [11, 14]);
  const json = JSON.stringify({ body: text });
  for (const source of [json, json.replaceAll("<", "\\u003c").replaceAll(">", "\\u003e")]) {
    const [start, end] = maybeRange(source, text, where);
    assert.deepEqual([JSON.parse(`"${source.slice(start, end)}"`), source.slice(end)], [
      "<a>",
      '"}',
    ]);
  }
  assert.equal(maybeRange("other", text, where), null);
});
