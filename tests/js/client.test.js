import assert from "node:assert/strict";
import { Client } from "../../assets/js/model/client.js";

const call = (index, fields) => ({ tool_calls: [{ index, function: fields }] });

function clientOf(...deltas) {
  const client = new Client();
  deltas.forEach((delta, step) => client.receive(step, delta));
  return client;
}

Deno.test("a field can be read as it stood at any step", () => {
  const { content } = clientOf({ reasoning: "Hm." }, { content: "🌊" }, {}, { content: "b" });
  assert.deepEqual([0, 1, 2, 3].map((step) => content.textAt(step)), ["", "🌊", "🌊", "🌊b"]);
});

Deno.test("only the newest calls that had begun are given, with a count of the rest", () => {
  const client = clientOf(...["f", "g", "h", "i"].map((name, index) => call(index, { name })));
  const { earlier, calls } = client.callsAt(2, 2);
  assert.deepEqual([earlier, calls.map(({ name }) => name.text)], [1, ["g", "h"]]);
});

Deno.test("arguments are judged again when more of them arrive", () => {
  const client = clientOf(call(0, { arguments: "{" }));
  const field = client.callsAt(0, 1).calls[0].arguments;
  assert.equal(field.isJson, false);
  client.receive(1, call(0, { arguments: "}" }));
  assert.equal(field.isJson, true);
  client.receive(2, call(0, { arguments: "}" }));
  assert.equal(field.isJson, false);
});
