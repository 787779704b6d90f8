import assert from "node:assert/strict";
import { engineChange } from "../../assets/js/page/engine-picker.js";
import { Engines } from "../../assets/js/page/engines.js";

const FAR = {
  name: "far",
  title: "Far",
  usual_version: "3.0",
  capabilities: { releases: true, installable: true },
};
const CATALOG = {
  engines: {
    far: FAR,
    "far@~/src": FAR,
    ours: { name: "ours", title: "Ours", capabilities: { reference: true, in_process: true } },
  },
};
const parsers = { tool_parsers: ["old"], reasoning_parsers: [] };
const STATUSES = [
  { name: "far", installed: true, version: "3.0", ...parsers },
  { name: "far@1.0", installed: true, version: "1.0", ...parsers },
  { name: "far@~/src", installed: true, version: "src (abc1234)", ...parsers },
];
const madeBy = (name, kind) => ({ engine: { name }, failure: kind && { kind } });

async function answered(releases) {
  const engines = new Engines(CATALOG, { engines: () => ({ engines: STATUSES }), releases });
  engines.refresh();
  await new Promise((resolve) => engines.watch(resolve));
  return engines;
}

Deno.test("an engine is known by what it can do, whatever its name", () => {
  const engines = new Engines(CATALOG, {});
  assert.equal(engines.reference, "ours");
  assert.equal(engines.waitingFor("ours"), "Parsing…");
  assert.match(engines.waitingFor("ours", "far@1.0"), /^Starting Far 1\.0/);
  assert.match(engines.waitingFor("unheard of"), /^Starting unheard of/);
});

Deno.test("each version starts on its own, and again after a crash", () => {
  const engines = new Engines(CATALOG, {});
  engines.hasRun("far@1.0", madeBy("far", "exception"));
  engines.hasRun("far@2.0", madeBy("ours"));
  assert.equal(engines.waitingFor("far@1.0"), "Running Far 1.0…");
  assert.match(engines.waitingFor("far@2.0"), /^Starting Far 2\.0/);
  engines.hasRun("far@1.0", madeBy("far", "crash"));
  assert.match(engines.waitingFor("far@1.0"), /^Starting Far 1\.0/);
});

Deno.test("a label gains the version once the server has answered", async () => {
  const keys = ["far", "far@1.0", "far@2.0", "far@3.0", "far@~/src"];
  const before = new Engines(CATALOG, {});
  assert.deepEqual(keys.slice(0, 3).map((key) => before.label(key)), ["Far", "Far 1.0", "Far 2.0"]);
  const engines = await answered();
  assert.deepEqual(keys.map((key) => engines.label(key)), [
    "Far 3.0",
    "Far 1.0",
    "Far 2.0 (not installed)",
    "Far 3.0",
    "Far src (abc1234)",
  ]);
});

Deno.test("a trace leads back to its own release or checkout", async () => {
  const engines = await answered();
  const keys = ["3.0", "2.0", "src (abc1234)", "other (1234567)"].map((version) =>
    engines.keyOf({ name: "far", version })
  );
  assert.deepEqual(keys, ["far", "far@2.0", "far@~/src", "far"]);
});

Deno.test("the index is asked once, and again only if it did not answer", async () => {
  const answers = [{ error: "Offline." }, { releases: ["1.0", "2.0", "3.0"] }];
  const engines = await answered(() => Promise.resolve(answers.shift()));
  await engines.askForReleases("far");
  assert.deepEqual(engines.releases("far"), ["far@1.0"]);
  await engines.askForReleases("far@1.0");
  await engines.askForReleases("far");
  assert.deepEqual(engines.releases("far"), ["far@3.0", "far@2.0", "far@1.0"]);
});

Deno.test("a named parser goes along to a release that may have it", async () => {
  const engines = await answered();
  const keeps = (tool_parser, engine) => {
    const inputs = { engine: "far", tool_parser, reasoning_parser: "none" };
    return !("tool_parser" in engineChange(inputs, engine, engines));
  };
  const kept = [["old", "far@1.0"], ["new", "far@2.0"], ["new", "far@1.0"], ["old", "ours"]];
  assert.deepEqual(kept.map((pair) => keeps(...pair)), [true, true, false, false]);
});
