/** What the server says of its engines: which are installed, their versions and their parsers. */

import { Requester } from "./requester.js";
import { BUILTIN } from "./inputs.js";

export class Engines {
  #described;
  #statuses = [];
  #started = new Set([BUILTIN]);
  #watchers = [];
  #requester;

  /** `described` is the catalog's `engines`: each engine's name, title and capabilities, by key. */
  constructor(described, send) {
    this.#described = described;
    this.names = Object.keys(described);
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

  title(name) {
    return this.#described[name]?.title ?? name;
  }

  /** `undefined` until the server has answered. */
  status(name) {
    return this.#statuses.find((status) => status.name === name);
  }

  label(name) {
    const status = this.status(name);
    if (!status) return this.title(name);
    return `${this.title(name)} ${status.installed ? status.version : "(not installed)"}`;
  }

  /** A worker that hung or crashed is replaced, so the next run starts it again. */
  hasRun({ engine, failure }) {
    if (failure && failure.kind !== "exception") this.#started.delete(engine.name);
    else this.#started.add(engine.name);
  }

  /** What to say while a run on these engines is under way. */
  waitingFor(...names) {
    const cold = names.find((name) => !this.#started.has(name));
    if (cold) return `Starting ${this.title(cold)}. Its first run takes several seconds…`;
    const real = names.find((name) => name !== BUILTIN);
    return real ? `Running ${this.title(real)}…` : "Parsing…";
  }
}
