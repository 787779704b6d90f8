/** What the server says of its engines: what each can do, its version and its parsers. */

import { Requester } from "./requester.js";

export class Engines {
  #described;
  #statuses = [];
  #started = new Set();
  #watchers = [];
  #requester;

  /** `described` is the catalog's `engines`: each engine's name, title and capabilities, by key. */
  constructor(described, send) {
    this.#described = described;
    this.keys = Object.keys(described);
    /** The key of our own parser, which the others are held against. */
    this.reference = this.keys.find((key) => this.#capabilities(key).reference);
    this.#requester = new Requester(send, ({ engines }) => {
      this.#statuses = engines ?? this.#statuses;
      for (const watcher of this.#watchers) watcher();
    });
  }

  refresh() {
    this.#requester.request({});
  }

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  title(key) {
    return this.#described[key]?.title ?? key;
  }

  /** A trace has its engine's name. One that this server does not know stands for itself. */
  keyOf(name) {
    return this.keys.find((key) => this.#described[key].name === name) ?? name;
  }

  namesParsers(key) {
    return Boolean(this.#capabilities(key).named_parsers);
  }

  /** A saved trace opens as it was stored, so it need not come from the engine that was asked. */
  made(key, trace) {
    return this.#described[key]?.name === trace.engine.name;
  }

  /** `undefined` until the server has answered. */
  status(key) {
    return this.#statuses.find((status) => status.name === key);
  }

  label(key) {
    const status = this.status(key);
    if (!status) return this.title(key);
    return `${this.title(key)} ${status.installed ? status.version : "(not installed)"}`;
  }

  /** A worker that hung or crashed is replaced, so the next run starts it again. */
  hasRun(key, trace) {
    if (!this.made(key, trace)) return;
    if (trace.failure && trace.failure.kind !== "exception") this.#started.delete(key);
    else this.#started.add(key);
  }

  /** What to say while a run on these engines is under way. */
  waitingFor(...keys) {
    const inWorkers = keys.filter((key) => !this.#capabilities(key).in_process);
    const cold = inWorkers.find((key) => !this.#started.has(key));
    if (cold) return `Starting ${this.title(cold)}. Its first run takes several seconds…`;
    return inWorkers.length ? `Running ${this.title(inWorkers[0])}…` : "Parsing…";
  }

  /** A link may name an engine that this server does not have. */
  #capabilities(key) {
    return this.#described[key]?.capabilities ?? {};
  }
}
