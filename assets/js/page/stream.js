/** A request that the server answers a line at a time, and works on only while we listen. */

import { NO_ANSWER, post } from "./server.js";

// Firefox breaks off a page's requests as soon as it is asked to leave, while the page lives on
// until the next has answered. That is no fault of the server's, unless the page then stays.
const LEAVING_MS = 10_000;
let askedToLeave = -Infinity;
addEventListener("beforeunload", () => (askedToLeave = performance.now()));

async function untilThePageStays() {
  if (performance.now() - askedToLeave > LEAVING_MS) return;
  await new Promise((resolve) => setTimeout(resolve, LEAVING_MS));
}

export class Stream {
  #name;
  #controller = null;

  constructor(name) {
    this.#name = name;
  }

  /** Replaces the request under way. `onAnswer` gets each answer or `{error}`; `onEnd` follows. */
  async start(fields, onAnswer, onEnd) {
    this.stop();
    const { signal } = this.#controller = new AbortController();
    try {
      for await (const answer of answersTo(this.#name, fields, signal)) {
        if (!signal.aborted) onAnswer(answer);
      }
    } catch {
      await untilThePageStays();
      if (!signal.aborted) onAnswer({ error: NO_ANSWER });
    }
    if (!signal.aborted) onEnd();
  }

  stop() {
    this.#controller?.abort();
  }
}

export async function* answersTo(name, fields, signal) {
  for await (const line of lines(await post(name, fields, signal))) yield JSON.parse(line);
}

/** Only what has just arrived is searched, since one line may hold a whole trace. */
async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const complete = read.value.split("\n");
    complete[0] = rest + complete[0];
    rest = complete.pop();
    yield* complete;
  }
  if (rest) yield rest;
}
