/** Finding a format by a model's name, in the built-in definitions. */

import assert from "node:assert/strict";
import { describes } from "../../assets/js/lib/model-names.js";
import { searchFormats } from "../../assets/js/page/format-search.js";

const FOLDER = new URL("../../parsers/formats/", import.meta.url);
const FORMATS = [...Deno.readDirSync(FOLDER)]
  .filter(({ name }) => name.endsWith(".json"))
  .map(({ name }) => JSON.parse(Deno.readTextFileSync(new URL(name, FOLDER))))
  .map(({ name, models, engines = {} }) => ({
    name,
    models,
    aliases: Object.values(engines).flatMap((engine) => engine.tool_parsers ?? []),
  }));

/** Each unknown one is near a model that we list, and writes another format or none. */
const { written: CHECKPOINTS, unknown: UNKNOWN } = JSON.parse(
  Deno.readTextFileSync(new URL("../cases/checkpoints.json", import.meta.url)),
);

function found(query, formats = FORMATS) {
  return searchFormats(formats, query).map(({ name }) => name);
}

function withAndWithoutOwner(name) {
  return [name, name.split("/").at(-1)];
}

Deno.test("a checkpoint's format comes first, in whatever order the formats are", () => {
  for (const [format, names] of Object.entries(CHECKPOINTS)) {
    for (const name of names.flatMap(withAndWithoutOwner)) {
      assert.equal(found(name)[0], format, name);
      assert.equal(found(name.toUpperCase(), FORMATS.toReversed())[0], format, name);
    }
  }
});

Deno.test("a model that no format lists finds nothing", () => {
  for (const name of [...UNKNOWN.flatMap(withAndWithoutOwner), "microsoft/phi-4"]) {
    assert.deepEqual(found(name), [], name);
  }
});

Deno.test("every format is found by its name, and by each model that it lists", () => {
  for (const { name, models } of FORMATS) {
    assert.equal(found(name)[0], name);
    for (const entry of models.split(", ")) {
      const first = entry.replace(/ (and later|to .*)$/, "").replace(".x", ".1");
      assert.ok(found(`owner/${first}-7B-Instruct`).includes(name), entry);
    }
  }
});

Deno.test("a name is found while it is typed, by an engine's word, and in an address", () => {
  assert.deepEqual(found("gemm"), ["gemma4", "functiongemma"]);
  assert.deepEqual(found("qwen"), ["hermes", "qwen3_coder"]);
  assert.deepEqual(found("qwen3_xml")[0], "qwen3_coder");
  assert.deepEqual(found("https://hub.example/Qwen/Qwen3.5-9B/tree/main"), ["qwen3_coder"]);
  assert.equal(found(" / ").length, FORMATS.length);
});

Deno.test("versions are compared as numbers, and a size is not one", () => {
  const fits = (entry) =>
    ["H-2", "H-2.0", "H-2.9", "H-2.10", "H-3", "H-2B"].filter((name) => describes(entry, name));
  assert.deepEqual(fits("H 2"), ["H-2", "H-2.0"]);
  assert.deepEqual(fits("H 2.x"), ["H-2", "H-2.0", "H-2.9", "H-2.10"]);
  assert.deepEqual(fits("H 2.1 to 2.9"), ["H-2.9"]);
  assert.deepEqual(fits("H 2.10 and later"), ["H-2.10", "H-3"]);
  assert.deepEqual(fits(""), []);
});
