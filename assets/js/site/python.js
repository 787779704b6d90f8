/**
 * The page's side of the web worker. Python cannot be interrupted there, so work that overruns or
 * that nobody wants any more is stopped by replacing the worker, and the other requests go again.
 */

import { maybeStoredBytecode, storeBytecode } from "./bytecode.js";
import { download } from "./download.js";
import { relay } from "./relay.js";

/** Work that is no longer wanted has this long to reach a pause, since a new worker takes as long. */
const GRACE_MS = 2000;
/** For a message that is already on its way when an alarm goes off. */
const LATE_MS = 100;

/** Until then, each key press is not made to wait for the same endless template. */
const REMEMBERED_MS = 30_000;

const STOPPED = "Stopped.";
const INTERRUPTED = "The stream was stopped, because Python had to be started again.";
const broke = (cause) =>
  `The browser's Python could not finish: ${cause}. On your own machine, run: chunkscope serve`;

export class Python {
  /** `{stage}`: "downloading" with `loaded` and `total`, "starting", "ready", or "failed" with `cause`. */
  state = { stage: "idle" };
  #sizes;
  #files = null;
  #bytecode = null;
  #worker = null;
  #requests = new Map();
  #lastId = 0;
  #running = null; // The id of the request that the worker is busy with.
  #alarm = null;
  #overrun = []; // `{work, when}` for what has run out of time.
  #watchers = [];
  #firstStart = Promise.withResolvers();

  constructor(sizes) {
    this.#sizes = sizes;
  }

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** `{path, since}` for each request that has not been answered in full. */
  get requests() {
    return [...this.#requests.values()];
  }

  /** Resolves once Python has been ready, whether on this try or a later one. */
  start() {
    if (["idle", "failed"].includes(this.state.stage)) this.#load();
    return this.#firstStart.promise;
  }

  /** `onLine` gets the bytes of each line of the answer. Returns the function that cancels it. */
  ask(path, body, { onLine, onEnd }) {
    const id = ++this.#lastId;
    if (!this.#requests.size) {
      this.#overrun = this.#overrun.filter(({ when }) => performance.now() - when < REMEMBERED_MS);
    }
    const fetches = new AbortController();
    this.#requests.set(id, { path, body, onLine, onEnd, fetches, since: performance.now() });
    if (this.state.stage === "ready") this.#send(id);
    this.start();
    this.#announce();
    return () => this.#cancel(id);
  }

  /** Give up the requests that `isMeant` picks. */
  stop(isMeant) {
    for (const [id, request] of this.#requests) if (isMeant(request)) this.#refuse(id, STOPPED);
  }

  async #load() {
    const worker = this.#worker = new Worker(new URL("worker.js", import.meta.url), {
      type: "module",
    });
    const isCurrent = () => worker === this.#worker;
    worker.onmessage = ({ data }) => isCurrent() && this.#receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      if (isCurrent()) this.#crashed(event.message ?? "its scripts could not be fetched");
    };
    const onProgress = (counts) => isCurrent() && this.#enter({ stage: "downloading", ...counts });
    try {
      this.#files ??= await download(this.#sizes, onProgress);
    } catch (error) {
      return isCurrent() && this.#fail(error.message);
    }
    if (!isCurrent()) return;
    this.#enter({ stage: "starting" });
    const bytecode = this.#bytecode ??= await maybeStoredBytecode();
    worker.postMessage({ type: "start", files: this.#files, bytecode });
  }

  #receive({ type, id, ...message }) {
    const request = this.#requests.get(id);
    if (type === "ready") this.#sendAll();
    if (type === "running") this.#running = id;
    if (type === "alarm") this.#setAlarm(message);
    if (type === "bytecode") storeBytecode(this.#bytecode = message.bytecode);
    if (type === "fetch" && request) relay(message, request.fetches.signal);
    if (type === "crash") this.#crashed(message.cause);
    if (type === "fault") this.#refuse(id, broke(message.cause));
    if (["line", "end", "fault"].includes(type)) this.#running = null;
    if (type === "line" && request) {
      request.hasBegun = true;
      request.onLine(message.bytes);
    }
    if (type === "end" && request) {
      this.#forget(id);
      request.onEnd();
    }
  }

  #send(id) {
    const request = this.#requests.get(id);
    request.since = performance.now();
    const overrun = this.#overrun.map(({ work }) => work);
    this.#worker.postMessage({ type: "ask", id, path: request.path, body: request.body, overrun });
  }

  #sendAll() {
    for (const id of this.#requests.keys()) this.#send(id);
    this.#enter({ stage: "ready" });
    this.#firstStart.resolve();
  }

  /** With no `work`, it is turned off. */
  #setAlarm({ work, seconds }) {
    clearTimeout(this.#alarm?.timer);
    const alarm = this.#alarm = work ? { work } : null;
    const ring = () => (alarm.timer = setTimeout(() => this.#timeIsUp(), LATE_MS));
    if (alarm) alarm.timer = setTimeout(ring, 1000 * seconds);
  }

  #timeIsUp() {
    this.#overrun.push({ work: this.#alarm.work, when: performance.now() });
    this.#restart();
  }

  #crashed(cause) {
    if (this.state.stage !== "ready") return this.#fail(cause);
    if (this.#alarm) return this.#timeIsUp();
    this.#refuse(this.#running, broke(cause));
    this.#restart();
  }

  #forget(id) {
    this.#requests.get(id).fetches.abort();
    this.#requests.delete(id);
    this.#announce();
  }

  #cancel(id) {
    if (!this.#requests.has(id)) return;
    this.#forget(id);
    if (this.state.stage !== "ready") return;
    const worker = this.#worker;
    worker.postMessage({ type: "cancel", id });
    setTimeout(() => worker === this.#worker && this.#running === id && this.#restart(), GRACE_MS);
  }

  #refuse(id, error) {
    const request = this.#requests.get(id);
    this.#cancel(id);
    request?.onLine(new TextEncoder().encode(`${JSON.stringify({ error, retry: true })}\n`));
    request?.onEnd();
  }

  #restart() {
    this.#end({ stage: "starting" });
    // Any other answer can begin again, since each of its lines replaces those before.
    for (const [id, { path, hasBegun }] of this.#requests) {
      if (path === "live" && hasBegun) this.#refuse(id, INTERRUPTED);
    }
    this.#load();
  }

  #fail(cause) {
    this.#bytecode = null;
    this.#end({ stage: "failed", cause });
    for (const id of this.#requests.keys()) this.#refuse(id, `Python did not load: ${cause}.`);
  }

  #end(state) {
    this.#worker.terminate();
    this.#worker = this.#running = null;
    this.#setAlarm({});
    this.#enter(state);
  }

  #enter(state) {
    this.state = state;
    this.#announce();
  }

  #announce() {
    for (const watcher of this.#watchers) watcher();
  }
}
