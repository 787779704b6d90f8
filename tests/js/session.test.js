import assert from "node:assert/strict";
import { Cursor } from "../../assets/js/model/cursor.js";
import { Engines } from "../../assets/js/page/engines.js";
import { BLANK_INPUTS, Inputs } from "../../assets/js/page/inputs.js";
import { Session } from "../../assets/js/page/session.js";
import { writeLink } from "../../assets/js/share/link.js";
import { after, forbidStorage, useAddress, useStorage } from "./browser.js";
import { frozen, traceOf } from "./traces.js";

const EXAMPLE = { format: "hermes", note: "About it.", work: { source: "example" } };
const CATALOG = {
  examples: [EXAMPLE],
  engines: { builtin: { name: "builtin", capabilities: { reference: true, in_process: true } } },
  limits: { max_text_bytes: 1000, max_file_bytes: 4004, max_trace_bytes: 9000 },
};

/** A session whose server gives a step to each character, and refuses the text "bad". */
class Page {
  inputs = new Inputs((_, next) => next);
  cursor = new Cursor();
  traced = [];
  #element = { dataset: {}, classList: { toggle() {} }, setAttribute() {} };

  constructor(fragment) {
    useAddress(fragment);
    this.session = new Session({
      inputs: this.inputs,
      stepper: { cursor: this.cursor, element: this.#element },
      messages: {
        showError: (error) => (this.error = error),
        showNotes: (notes, offers) => Object.assign(this, { notes: notes.filter(Boolean), offers }),
        showSaved: (saved) => (this.saved = saved),
      },
      catalog: CATALOG,
      engines: new Engines(CATALOG.engines),
      send: ({ source }) => {
        this.traced.push(source);
        return source === "bad" ? { error: "Refused." } : { trace: traceOf([...source]) };
      },
    });
    this.session.start();
  }

  get status() {
    return this.#element.dataset.status;
  }

  async settled() {
    while (this.status === "pending") await after();
    return this;
  }

  paste(source) {
    this.inputs.choose({ source });
    return this.settled();
  }

  async backToMyText() {
    this.offers["Back to my text"]();
    return (await this.settled()).inputs.value;
  }
}

const reload = (fragment) => new Page(fragment).settled();

function firstVisit() {
  useStorage();
  return reload();
}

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
  page.session.save();
  const again = await reload();
  assert.deepEqual([again.inputs.value.source, again.cursor.index], ["mine", 2]);
});

Deno.test("one's own text outlasts examples, lessons and a reload", async () => {
  const page = await (await firstVisit()).paste("mine");
  page.session.openExample(EXAMPLE);
  page.session.borrow({ source: "lesson" }, 1);
  await page.settled();
  const again = await reload();
  assert.deepEqual([again.traced, again.cursor.index], [["lesson"], 1]);
  again.session.openExample(EXAMPLE);
  assert.equal((await (await again.settled()).backToMyText()).source, "mine");
});

Deno.test("a released session opens with every one of its inputs", async () => {
  const { storage } = frozen("storage-v1-lesson.json");
  const { work, replaced } = JSON.parse(storage["chunkscope.v1.session"]);
  useStorage(storage);
  const page = await reload();
  assert.deepEqual(page.inputs.value, { ...BLANK_INPUTS, ...work });
  assert.deepEqual(await page.backToMyText(), { ...BLANK_INPUTS, ...replaced });
});

Deno.test("only a link's text is traced, and the saved text is set aside", async () => {
  await (await firstVisit()).paste("mine");
  const page = await reload(await writeLink({ source: "shared", step: 2 }, 1000));
  assert.deepEqual([page.traced, page.cursor.index], [["shared"], 2]);
  assert.equal((await page.backToMyText()).source, "mine");
});

Deno.test("a bad link's error is still shown when the saved text has been traced", async () => {
  await (await firstVisit()).paste("mine");
  const page = await reload("#v1.cut");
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

Deno.test("the user is told when nothing can be saved", async () => {
  forbidStorage();
  const page = await reload();
  assert.deepEqual([page.status, page.saved], ["current", false]);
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
  assert.equal((await page.backToMyText()).source, "mine");
});

Deno.test("the limit counts bytes, and is higher for a saved trace as the input", async () => {
  const { session } = await firstVisit();
  const trace = `{"version": 1, "engine": "${"a".repeat(2000)}"}`;
  assert.deepEqual([500, 501].map((n) => session.admits("source", "é".repeat(n))), [true, false]);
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
