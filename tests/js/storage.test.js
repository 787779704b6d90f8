import assert from "node:assert/strict";
import { recall, remember } from "../../assets/js/page/storage.js";
import { forbidStorage, useStorage } from "./browser.js";

Deno.test("a value is kept as JSON under the released prefix", () => {
  const items = useStorage();
  assert.equal(remember("dark", false), true);
  assert.deepEqual(items, { "chunkscope.v1.dark": "false" });
  assert.deepEqual([recall("dark"), recall("other")], [false, null]);
});

Deno.test("damaged or forbidden storage reads as empty, and a failed write is reported", () => {
  useStorage({ "chunkscope.v1.session": '{"cut' });
  assert.equal(recall("session"), null);
  forbidStorage();
  assert.deepEqual([recall("session"), remember("session", {})], [null, false]);
});
