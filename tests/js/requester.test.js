import assert from "node:assert/strict";
import { Requester } from "../../assets/js/page/requester.js";
import { NO_ANSWER } from "../../assets/js/page/server.js";
import { after } from "./browser.js";

/** The server answers a request with its own fields, when the test tells it to. */
function slowServer() {
  const [waiting, answers] = [new Map(), []];
  const send = (fields) => new Promise((resolve) => waiting.set(fields, () => resolve(fields)));
  const requester = new Requester(send, (answer) => answers.push(answer));
  return {
    answers,
    sent: () => [...waiting.keys()],
    ask: (fields, options) => after(requester.request(fields, options)),
    answer: (fields) => after(waiting.get(fields)()),
  };
}

Deno.test("of the requests made during a slow one, only the last is sent and heard", async () => {
  const server = slowServer();
  for (const fields of ["a", "b", "c"]) await server.ask(fields);
  await server.answer("a");
  await server.answer("c");
  assert.deepEqual([server.sent(), server.answers], [["a", "c"], ["c"]]);
});

Deno.test("a slow queue holds up no other, and its late answer is dropped", async () => {
  const server = slowServer();
  await server.ask("slow", { queue: "one" });
  await server.ask("quick", { queue: "two" });
  await server.answer("quick");
  await server.answer("slow");
  assert.deepEqual(server.answers, ["quick"]);
});

Deno.test("a lost server is an error that can be retried", async () => {
  const answer = await new Promise((resolve) =>
    new Requester(() => Promise.reject(new TypeError()), resolve).request({})
  );
  assert.deepEqual(answer, { error: NO_ANSWER, retry: true });
});
