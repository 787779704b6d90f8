import assert from "node:assert/strict";
import { readRunFile, writeRunFile } from "../../assets/js/history/run-file.js";
import { BLANK_INPUTS, differences } from "../../assets/js/page/inputs.js";
import { writeLink } from "../../assets/js/share/link.js";
import { forbidStorage } from "./browser.js";
import { Browser, CATALOG, EXAMPLE } from "./tab.js";
import { frozen } from "./traces.js";

const LONG = "long ".repeat(5000);
const linkTo = (source) => writeLink({ source }, 1000);
const tabWith = async (source) => (await new Browser().open()).paste(source);

Deno.test("examples and lessons are listed only once they are changed", async () => {
  const tab = await new Browser().open();
  tab.session.borrow({ source: "lesson" }, 1);
  tab.session.openExample(EXAMPLE);
  const again = await (await tab.settled()).reload();
  assert.deepEqual([again.inputs.value.source, again.listed], ["example", []]);
  assert.deepEqual((await again.choose({ source: "example!" })).listed, ["example!"]);
});

Deno.test("edits, settings, reloads and a link opened twice add no run", async () => {
  let tab = await new Browser().open();
  tab.inputs.replace({ tools: "[]" });
  await tab.paste("mine");
  await tab.choose({ source: "mine, edited", chunking: "whole" });
  tab = await tab.reload();
  await tab.choose({ source: "mine, edited twice" });
  await tab.followLink(await linkTo("shared"));
  await tab.followLink(await linkTo("shared"));
  assert.deepEqual(tab.listed, ["shared", "mine, edited twice"]);
});

Deno.test("one goes back through one's own runs, past links and examples", async () => {
  const tab = await (await tabWith("first")).paste("other");
  await tab.followLink(await linkTo("shared"));
  assert.equal((await tab.take("Back to my text")).source, "other");
  assert.equal((await tab.take("Back to the previous run")).source, "first");
  assert.ok(!tab.offers["Back to the previous run"]);
});

Deno.test("a run has its outcome, and none while a change to it is under way", async () => {
  const tab = await tabWith("mine");
  const outcome = () => tab.store.list()[0].outcome;
  assert.deepEqual(outcome(), { line: "mine", format: "hermes", engine: "builtin", findings: 0 });
  tab.inputs.choose({ chunking: "whole" });
  assert.equal(outcome(), null);
  await tab.paste("bad");
  assert.deepEqual(outcome(), { refused: true });
});

Deno.test("a pinned run comes first, and stays as it is when it is edited", async () => {
  const tab = await tabWith("pinned");
  tab.store.describe(tab.history.id, { pinned: true });
  assert.deepEqual((await tab.choose({ source: "pinned!" })).listed, ["pinned", "pinned!"]);
});

Deno.test("deleting the open run empties the page and the storage, and can be undone", async () => {
  const tab = await tabWith(`secret ${LONG}`);
  const entry = await tab.store.maybeRead(tab.history.id);
  tab.session.delete(entry.id);
  await tab.settled();
  assert.deepEqual([tab.inputs.value, tab.listed, tab.browser.texts.size], [BLANK_INPUTS, [], 0]);
  assert.ok(!JSON.stringify([tab.browser.items, tab.ofTab]).includes("secret"));
  tab.store.restore(entry);
  await tab.store.settled();
  assert.deepEqual(await tab.store.maybeRead(entry.id), entry);
});

Deno.test("full storage is reported, evicts nothing, and is used again once there is room", async () => {
  const tab = await tabWith("a".repeat(5000));
  const first = tab.history.id;
  tab.browser.room = JSON.stringify(tab.browser.items).length;
  await (await tab.paste("b".repeat(900))).paste("c".repeat(900));
  assert.deepEqual([tab.unsaved, tab.listed.map((text) => text[0])], ["full", ["c", "b", "a"]]);
  assert.equal((await tab.take("Back to the previous run")).source[0], "b");
  tab.session.delete(first);
  assert.equal(tab.unsaved, null);
  assert.deepEqual((await tab.reload()).listed.map((text) => text[0]), ["c", "b"]);
});

Deno.test("a long text takes no local storage, unless IndexedDB refuses it", async () => {
  for (const refusesTexts of [false, true]) {
    const browser = Object.assign(new Browser(), { refusesTexts });
    const tab = await (await (await browser.open()).paste(LONG)).revive();
    assert.deepEqual([tab.inputs.value.source, tab.unsaved], [LONG, null]);
    assert.equal(JSON.stringify(browser.items).length > LONG.length, refusesTexts);
  }
});

Deno.test("where storage is forbidden, the user is told, and the history lasts as the tab does", async () => {
  const browser = new Browser();
  forbidStorage();
  const tab = await (await browser.open()).paste("mine");
  tab.session.openExample(EXAMPLE);
  await tab.settled();
  assert.deepEqual([tab.unsaved, (await tab.take("Back to my text")).source], [
    "forbidden",
    "mine",
  ]);
});

Deno.test("damaged storage is passed over", async () => {
  const damaged = { "run.a": "{", "run.b": '{"inputs": {"source": 1}}', place: '{"id": "b"}' };
  const items = Object.entries(damaged).map(([key, value]) => [`chunkscope.v2.${key}`, value]);
  const tab = await new Browser(Object.fromEntries(items)).open();
  assert.deepEqual([tab.traced, tab.listed], [["example"], []]);
});

Deno.test("both runs of a released session are carried over, once", async () => {
  for (const name of ["example", "lesson", "replay"]) {
    const { storage } = frozen(`storage-v1-${name}.json`);
    const { work, replaced } = JSON.parse(storage["chunkscope.v1.session"]);
    const tab = await (await new Browser(storage).open()).reload();
    assert.deepEqual({ ...tab.inputs.value, brought: [] }, { ...BLANK_INPUTS, ...work });
    const back = Object.keys(tab.offers).at(-1);
    assert.deepEqual(await tab.take(back), { ...BLANK_INPUTS, ...replaced });
    assert.deepEqual(tab.listed, [work.source, replaced.source]);
    assert.ok(!("chunkscope.v1.session" in storage));
  }
});

Deno.test("a released session stays stored while there is no room to carry it over", async () => {
  const { storage } = frozen("storage-v1-own.json");
  const tab = await Object.assign(new Browser(storage), { room: 0 }).open();
  assert.deepEqual([tab.unsaved, "chunkscope.v1.session" in storage], ["full", true]);
});

Deno.test("a run's file opens with its name, step and stream", async () => {
  const stream = { notes: ["Live."], isReplay: false, fault: "It broke." };
  const inputs = { ...BLANK_INPUTS, source: LONG, tools: "[]", definition: "{}", stream };
  const { name, text } = writeRunFile({ inputs, name: "Tide / 2", step: 3 });
  const tab = await tabWith("mine");
  await tab.session.openFile("source", new File([text], name));
  await tab.settled();
  assert.deepEqual(differences(tab.inputs.value, inputs), []);
  assert.deepEqual(
    [name, tab.store.list()[0].name, tab.cursor.index, tab.error],
    ["Tide-2.chunkscope.json", "Tide / 2", 3, "It broke."],
  );
});

Deno.test("a bad run's file names its fault", () => {
  const faults = {
    '1, "source": "cut': /damaged/,
    '1, "source": 3}': /damaged/,
    '1, "name": []}': /damaged/,
    '1, "stream": {"notes": 1}}': /damaged/,
    "2}": /version 1/,
    [`1, "tools": "${"a".repeat(100_001)}"}`]: /over the limit/,
  };
  for (const [rest, fault] of Object.entries(faults)) {
    assert.throws(() => readRunFile(`{"chunkscope_run": ${rest}`, CATALOG.limits), fault);
  }
});
