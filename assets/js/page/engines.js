/** What the server says of its engines: what each can do, its releases and its parsers. */

import { Requester } from "./requester.js";

export class Engines {
  #described;
  #statuses = [];
  #releases = new Map();
  #started = new Set();
  #watchers = [];
  #requester;
  #server;

  /** `catalog.engines` has each engine's name, title and capabilities, by key. */
  constructor(catalog, server) {
    this.#described = catalog.engines;
    this.#server = server;
    /** The usual release of each engine, and the operator's own copies. */
    this.keys = Object.keys(catalog.engines);
    /** The key of our own parser, which the others are held against. */
    this.reference = this.keys.find((key) => this.#capabilities(key).reference);
    /** On the static site, only the built-in engine can run. */
    this.needServer = Boolean(catalog.in_browser);
    this.canInstall = !catalog.public && !this.needServer;
    this.#requester = new Requester(server.engines, ({ engines }) => {
      this.#statuses = engines ?? this.#statuses;
      this.#announce();
    });
  }

  refresh() {
    this.#requester.request({});
  }

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** With the release, if the key names one. */
  title(key) {
    const title = this.#describe(key)?.title;
    if (!title) return key;
    return key.includes("@") ? `${title} ${this.versionOf(key)}` : title;
  }

  /** The key of the usual release of the same engine. */
  plainKey(key) {
    return this.#describe(key)?.name ?? key;
  }

  /** A copy of the operator's has its folder and commit for a version. */
  versionOf(key) {
    const asked = key.includes("@") && key.slice(key.indexOf("@") + 1);
    if (asked && !this.keys.includes(key)) return asked;
    return this.status(key)?.version ?? (asked || this.#describe(key)?.usual_version);
  }

  /** The key for a trace's `engine`. One that this server does not know stands for itself. */
  keyOf({ name, version }) {
    const same = this.keys.filter((key) => this.#described[key].name === name);
    const listed = same.find((key) => this.versionOf(key) === version);
    const isRelease = this.hasReleases(name) && /^\d[\w.]*$/.test(version);
    return listed ?? (isRelease ? `${name}@${version}` : same[0] ?? name);
  }

  namesParsers(key) {
    return Boolean(this.#capabilities(key).named_parsers);
  }

  hasReleases(key) {
    return Boolean(this.#capabilities(key).releases);
  }

  /** Whether the server has said that it lacks this engine, and could get it. */
  isMissing(key) {
    const isKnown = this.#statuses.length > 0 && this.#capabilities(key).installable;
    const isACopy = key.includes("@./"); // As in a link from someone who has a checkout.
    return Boolean(isKnown) && !isACopy && !this.status(key)?.installed;
  }

  /** The keys of the releases on the server, besides the usual one, newest first. */
  installedReleases(key) {
    return this.#statuses.map(({ name }) => name).filter((name) =>
      name.startsWith(`${this.plainKey(key)}@`) && !this.keys.includes(name)
    );
  }

  /** As `installedReleases`, with those that can be installed once `askForReleases` is answered. */
  releases(key) {
    const name = this.plainKey(key);
    const offered = this.#releases.get(name)?.map((version) => `${name}@${version}`).reverse();
    return [...new Set([...offered ?? [], ...this.installedReleases(key)])];
  }

  /** The server asks an index for these, so that waits until someone wants them. */
  async askForReleases(key) {
    const name = this.plainKey(key);
    if (this.needServer || !this.hasReleases(name) || this.#releases.has(name)) return;
    this.#releases.set(name, null);
    const { releases } = await this.#server.releases({ engine: name }).catch(() => ({}));
    if (releases) this.#releases.set(name, releases);
    else this.#releases.delete(name);
    if (releases) this.#announce();
  }

  /** A saved trace opens as it was stored, so it need not come from the engine that was asked. */
  made(key, trace) {
    return this.#describe(key)?.name === trace.engine.name;
  }

  /** `undefined` until the server has answered, and for a release that it does not have. */
  status(key) {
    const named = (name) => this.#statuses.find((status) => status.name === name);
    const { name, usual_version } = this.#describe(key) ?? {};
    return named(key) ?? (key === `${name}@${usual_version}` ? named(name) : undefined);
  }

  label(key) {
    if (this.needServer && key !== this.reference) return `${this.title(key)} (needs a server)`;
    if (this.isMissing(key)) return `${this.title(key)} (not installed)`;
    const version = !key.includes("@") && this.status(key)?.version;
    return version ? `${this.title(key)} ${version}` : this.title(key);
  }

  /** The words for a verdict that says an engine did not run, and `undefined` for any other. */
  whyNotRun(verdict) {
    if (verdict === "missing") return this.needServer ? "needs a server" : "not installed";
    return verdict === "unsupported" ? "cannot run this" : undefined;
  }

  /** A worker that hung or crashed is replaced, so the next run starts it again. */
  hasRun(key, trace) {
    if (!this.made(key, trace)) return;
    if (trace.failure && trace.failure.kind !== "exception") this.#started.delete(key);
    else this.#started.add(key);
  }

  /** What to say while a run on these engines is under way. */
  waitingFor(...keys) {
    if (this.needServer) return "Parsing…";
    const inWorkers = keys.filter((key) => !this.#capabilities(key).in_process);
    const cold = inWorkers.find((key) => !this.#started.has(key));
    if (cold) return `Starting ${this.title(cold)}. Its first run takes several seconds…`;
    return inWorkers.length ? `Running ${this.title(inWorkers[0])}…` : "Parsing…";
  }

  #announce() {
    for (const watcher of this.#watchers) watcher();
  }

  /** A link may name an engine that this server does not have. */
  #describe(key) {
    const known = [key, key.split("@")[0]].find((each) => this.keys.includes(each));
    return this.#described[known];
  }

  #capabilities(key) {
    return this.#describe(key)?.capabilities ?? {};
  }
}
