import assert from "node:assert/strict";
import { Recording } from "../../assets/js/live/recording.js";

const update = (text, end) => ({ text, steps: [{ end, delta: { content: text } }] });

Deno.test("a recording grows, and starts again when the server says so", () => {
  const recording = new Recording();
  assert.equal(recording.add({ notes: [] }), null);
  recording.add({ trace: update("a", 1), restart: true });
  assert.equal(recording.add({ trace: update("b", 2) }).client.content.text, "ab");
  assert.equal(recording.add({ trace: update("c", 1), restart: true }).client.content.text, "c");
});

Deno.test("a recording with no finish reason says that it was cut off", () => {
  const text = 'data: {"choices": [{"text": "a"}]}\n';
  const finish = (reason) => `data: {"choices": [{"finish_reason": "${reason}"}]}\n`;
  const recording = new Recording();
  recording.add({ recorded: text });
  assert.equal(recording.source, text + finish("length"));
  recording.add({ recorded: finish("stop") });
  assert.equal(recording.source, text + finish("stop"));
});
