import assert from "node:assert/strict";
import { Engines } from "../../assets/js/page/engines.js";

const DESCRIBED = {
  "far@1": { name: "far", title: "Far 1", capabilities: {} },
  "far@2": { name: "far", title: "Far 2", capabilities: {} },
  ours: { name: "ours", title: "Ours", capabilities: { reference: true, in_process: true } },
};
const madeBy = (name, kind) => ({ engine: { name }, failure: kind && { kind } });

Deno.test("an engine is known by what it can do, whatever its name", () => {
  const engines = new Engines(DESCRIBED);
  assert.equal(engines.reference, "ours");
  assert.equal(engines.waitingFor("ours"), "Parsing…");
  assert.match(engines.waitingFor("ours", "far@1"), /^Starting Far 1/);
  assert.match(engines.waitingFor("unheard of"), /^Starting unheard of/);
});

Deno.test("each version starts on its own, and again after a crash", () => {
  const engines = new Engines(DESCRIBED);
  engines.hasRun("far@1", madeBy("far", "exception"));
  engines.hasRun("far@2", madeBy("ours"));
  assert.equal(engines.waitingFor("far@1"), "Running Far 1…");
  assert.match(engines.waitingFor("far@2"), /^Starting Far 2/);
  engines.hasRun("far@1", madeBy("far", "crash"));
  assert.match(engines.waitingFor("far@1"), /^Starting Far 1/);
});

Deno.test("a label gains the version once the server has answered", async () => {
  const statuses = [{ name: "far@1", installed: true, version: "1.5" }, { name: "far@2" }];
  const engines = new Engines(DESCRIBED, () => ({ engines: statuses }));
  const labels = () => ["far@1", "far@2"].map((key) => engines.label(key));
  assert.deepEqual(labels(), ["Far 1", "Far 2"]);
  engines.refresh();
  await new Promise((resolve) => engines.watch(resolve));
  assert.deepEqual(labels(), ["Far 1 1.5", "Far 2 (not installed)"]);
});
