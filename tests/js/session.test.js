import assert from "node:assert/strict";
import { writeLink } from "../../assets/js/share/link.js";
import { after } from "./browser.js";
import { Browser, EXAMPLE } from "./tab.js";

const firstVisit = () => new Browser().open();

/** The server decodes each file when the test calls the function under that file's name. */
function slowDecoder() {
  const finish = {};
  globalThis.fetch = (address, { body }) =>
    new Promise((resolve) => {
      const answer = async () => resolve(Response.json({ text: await body.text() }));
      finish[address.searchParams.get("name")] = answer;
    });
  return async (name) => {
    while (!finish[name]) await after();
    await finish[name]();
  };
}

Deno.test("a first visit opens the first example, with its note", async () => {
  const page = await firstVisit();
  assert.deepEqual([page.traced, page.notes], [["example"], ["About it."]]);
  assert.ok(!page.offers["Back to my text"]);
});

Deno.test("a reload keeps the text and the step", async () => {
  const page = await (await firstVisit()).paste("mine");
  page.cursor.moveTo(2);
  const again = await page.reload();
  assert.deepEqual([again.inputs.value.source, again.cursor.index], ["mine", 2]);
});

Deno.test("one's own text outlasts examples, lessons and a reload", async () => {
  const page = await (await firstVisit()).paste("mine");
  page.session.openExample(EXAMPLE);
  page.session.borrow({ source: "lesson" }, 1);
  await page.settled();
  const again = await page.reload();
  assert.deepEqual([again.traced, again.cursor.index], [["lesson"], 1]);
  again.session.openExample(EXAMPLE);
  assert.equal((await (await again.settled()).take("Back to my text")).source, "mine");
});

Deno.test("only a link's text is traced, and the saved text is set aside", async () => {
  const before = await (await firstVisit()).paste("mine");
  const page = await before.reload(await writeLink({ source: "shared", step: 2 }, 1000));
  assert.deepEqual([page.traced, page.cursor.index], [["shared"], 2]);
  assert.equal((await page.take("Back to my text")).source, "mine");
});

Deno.test("a bad link's error is still shown when the saved text has been traced", async () => {
  const before = await (await firstVisit()).paste("mine");
  const page = await before.reload("#v1.cut");
  assert.deepEqual([page.status, page.traced], ["current", ["mine"]]);
  assert.match(page.error, /damaged/);
});

Deno.test("a refusal leaves the last run on show, marked stale", async () => {
  const page = await (await firstVisit()).paste("bad");
  assert.deepEqual([page.status, page.error], ["stale", "Refused."]);
  assert.equal(page.cursor.run.trace.text, "example");
  await page.paste("good");
  assert.deepEqual([page.status, page.error], ["current", null]);
});

Deno.test("nothing is traced during a stream, and its fault is shown afterwards", async () => {
  const page = await (await firstVisit()).paste("mine");
  page.session.beginStream({ stream: { notes: ["Live."], isReplay: false } });
  await after();
  assert.deepEqual([page.status, page.traced], ["live", ["example", "mine"]]);
  page.session.endStream("recorded", "It broke.");
  await page.settled();
  assert.deepEqual([page.traced.at(-1), page.error, page.notes], ["recorded", "It broke.", [
    "Live.",
  ]]);
  assert.equal((await page.take("Back to my text")).source, "mine");
});

Deno.test("the limit counts bytes, and is higher for a saved trace as the input", async () => {
  const { session } = await firstVisit();
  const trace = `{"version": 1, "engine": "${"a".repeat(200_000)}"}`;
  assert.deepEqual([50_000, 50_001].map((n) => session.admits("source", "é".repeat(n))), [
    true,
    false,
  ]);
  assert.deepEqual(["source", "tools"].map((key) => session.admits(key, trace)), [true, false]);
});

Deno.test("a slow file replaces neither a later file nor what was typed meanwhile", async () => {
  const page = await firstVisit();
  const decode = slowDecoder();
  const open = (name) => page.session.openFile("source", new File([`in ${name}`], name));
  const [first, second] = [open("first"), open("second")];
  await Promise.all([decode("second"), second]);
  await Promise.all([decode("first"), first]);
  assert.equal((await page.settled()).inputs.value.source, "in second");

  const third = open("a&b #3");
  await page.paste("typed");
  await Promise.all([decode("a&b #3"), third]);
  assert.equal(page.inputs.value.source, "typed");
  assert.match(page.error, /^a&b #3 was not opened/);
});
