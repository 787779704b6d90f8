/** A tab of the page without its elements, over a server that gives a step to each character. */

import { History } from "../../assets/js/history/history.js";
import { JsonStorage } from "../../assets/js/history/json-storage.js";
import { RunStore } from "../../assets/js/history/run-store.js";
import { Cursor } from "../../assets/js/model/cursor.js";
import { amend } from "../../assets/js/page/changes.js";
import { Engines } from "../../assets/js/page/engines.js";
import { Inputs } from "../../assets/js/page/inputs.js";
import { holdsSavedTrace } from "../../assets/js/page/saved-trace.js";
import { Session } from "../../assets/js/page/session.js";
import { withTemplateTaken } from "../../assets/js/template/taking.js";
import { after, storageOf, useAddress, useStorage } from "./browser.js";
import { traceOf } from "./traces.js";

const work = { source: "example", format: "hermes", tools: '["lent"]' };
export const EXAMPLE = { format: "hermes", note: "About it.", work };
export const CATALOG = {
  examples: [EXAMPLE],
  engines: {
    builtin: { name: "builtin", capabilities: { reference: true, in_process: true } },
    vllm: { name: "vllm", title: "vLLM", capabilities: { named_parsers: true } },
  },
  limits: { max_text_bytes: 100_000, max_file_bytes: 400_004, max_trace_bytes: 900_000 },
};

/** What the tabs of one browser share. Its local storage has `room` characters. */
export class Browser {
  room = Infinity;
  texts = new Map();
  refusesTexts = false;

  constructor(items = {}) {
    this.items = useStorage(items, () => this.room);
  }

  get longTexts() {
    const use = (act) => (...given) =>
      this.refusesTexts ? Promise.reject(new Error("Refused")) : Promise.resolve(act(...given));
    return {
      get: use((key) => this.texts.get(key)),
      set: use((key, text) => this.texts.set(key, text)),
      delete: use((key) => this.texts.delete(key)),
    };
  }

  /** `ofTab` holds the tab's session storage. */
  async open(fragment, ofTab = {}) {
    useAddress(fragment);
    const tab = new Tab(this, ofTab);
    await tab.session.start();
    return tab.settled();
  }
}

class Tab {
  inputs = new Inputs((before, after, cause) =>
    amend(before, withTemplateTaken(before, after, CATALOG.examples), cause)
  );
  cursor = new Cursor();
  requests = [];
  unsaved = null;
  #element = { dataset: {}, classList: { toggle() {} }, setAttribute() {} };

  constructor(browser, ofTab) {
    Object.assign(this, { browser, ofTab });
    const shared = new JsonStorage(() => localStorage);
    this.store = new RunStore(shared, browser.longTexts);
    const own = new JsonStorage(() => storageOf(ofTab));
    this.history = new History({ shared, ofTab: own, store: this.store });
    this.session = new Session({
      inputs: this.inputs,
      stepper: { cursor: this.cursor, element: this.#element },
      messages: {
        showError: (error) => (this.error = error),
        showNotes: (notes, offers) => Object.assign(this, { notes: notes.filter(Boolean), offers }),
        showUnsaved: (why) => (this.unsaved = why),
      },
      catalog: CATALOG,
      engines: new Engines(CATALOG, {}),
      history: this.history,
      send: (request) => this.#answer(request),
    });
  }

  #answer(request) {
    const { source } = request;
    this.requests.push(request);
    if (source === "bad") return { error: "Refused." };
    const report = source.startsWith("### ") && !request.raw;
    if (report && request.tools === "{") return { error: "Not JSON.", report };
    if (source === "### empty") return { error: "No output.", report, no_output: true };
    return {
      trace: holdsSavedTrace(source)
        ? JSON.parse(source.slice(0, source.lastIndexOf("}") + 1))
        : traceOf([...source.slice(0, 50)], { report }),
    };
  }

  get status() {
    return this.#element.dataset.status;
  }

  get traced() {
    return this.requests.map(({ source }) => source);
  }

  /** The texts in the history, in the order of the list. */
  get listed() {
    return this.store.list().map(({ inputs }) => inputs.source);
  }

  async settled() {
    while (this.status === "pending") await after();
    await this.store.settled();
    return this;
  }

  /** Over the whole text. */
  paste(source) {
    this.inputs.replace({ source });
    return this.settled();
  }

  choose(patch) {
    this.inputs.choose(patch);
    return this.settled();
  }

  followLink(fragment) {
    useAddress(fragment);
    return this.session.followAddress().then(() => this.settled());
  }

  /** Take an offer under the notes, and give the inputs that follow. */
  async take(offer) {
    await this.offers[offer]();
    return (await this.settled()).inputs.value;
  }

  close() {
    this.session.save();
    this.history.close();
  }

  reload(fragment) {
    this.close();
    return this.revive(fragment);
  }

  /** Load the tab again after it was ended with no warning. */
  revive(fragment) {
    return this.browser.open(fragment, this.ofTab);
  }

  duplicate() {
    return this.browser.open("", { ...this.ofTab });
  }
}
