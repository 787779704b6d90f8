/** Asking the server: one request at a time from each queue, and only the newest answer counts. */

import { NO_ANSWER } from "./server.js";

const TYPING_PAUSE_MS = 200;

export class Requester {
  #send;
  #onAnswer;
  #wanted = null;
  #timer = null;
  #busyQueues = new Set();

  /**
   * `send` takes the fields, and a signal that aborts when a newer request is made. `onAnswer` gets
   * the answer, or `{error}`.
   */
  constructor(send, onAnswer) {
    this.#send = send;
    this.#onAnswer = onAnswer;
  }

  /** A request waits only for an earlier one in its `queue`, so a slow engine holds up no other. */
  request(fields, { typing = false, queue = null } = {}) {
    this.#wanted?.superseded.abort();
    this.#wanted = { fields, queue, superseded: new AbortController() };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#due(), typing ? TYPING_PAUSE_MS : 0);
  }

  async #due() {
    this.#timer = null;
    const asked = this.#wanted;
    if (this.#busyQueues.has(asked.queue)) return;
    this.#busyQueues.add(asked.queue);
    const answer = await this.#ask(asked);
    this.#busyQueues.delete(asked.queue);
    if (asked === this.#wanted) this.#onAnswer(answer);
    else if (this.#timer === null && this.#wanted.queue === asked.queue) this.#due();
  }

  async #ask({ fields, superseded }) {
    try {
      return await this.#send(fields, superseded.signal);
    } catch {
      return { error: NO_ANSWER, retry: true };
    }
  }
}
