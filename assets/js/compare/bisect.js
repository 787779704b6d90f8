/** The inputs on every release of an engine. It installs releases, so it waits to be started. */

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { compactPicker, option } from "../page/controls.js";
import { engineChange } from "../page/engine-picker.js";
import { requestFor, runningAgain } from "../page/inputs.js";
import { Stream } from "../page/stream.js";
import { bisectReport } from "./bisect-report.js";

export class Bisect {
  #context;
  #stream = new Stream("bisect");
  #engine = h("select", { "data-testid": "bisect-engine", onchange: () => this.#pickEngine() });
  #ends = ["from", "to"].map((end) => h("select", { "data-testid": `bisect-${end}` }));
  #all = h("input", { type: "checkbox" });
  #large = h("input", { type: "checkbox" });
  #button = h("button.btn.primary", { type: "submit", "data-testid": "bisect-start" }, "Bisect");
  #status = h("p.muted", { role: "status", "data-testid": "bisect-status" });
  #problem = h("div.problem", { role: "alert", "data-testid": "bisect-error" });
  #report = h("div.bisect-report", { "data-testid": "bisect-report" });
  #isRunning = false;
  #isChosen = false; // Until the user picks an engine here, it follows the page's.
  #asked = null; // What the report is about, apart from the release that the page runs.
  #shown = null;

  constructor(context) {
    const { engines } = this.#context = context;
    const keys = engines.keys.filter((key) => engines.hasReleases(key) && !key.includes("@"));
    fill(this.#engine, keys.map((key) => option(key, engines.title(key))));
    const form = h(
      "form.bisect-form",
      { onsubmit: (event) => (event.preventDefault(), this.#toggle()) },
      compactPicker("Engine", this.#engine),
      compactPicker("From", this.#ends[0]),
      compactPicker("To", this.#ends[1]),
      h("label.check", {}, this.#all, "Run every release"),
      engines.canInstall && h("label.check", {}, this.#large, "Also install those past 200 MB"),
      this.#button,
    );
    this.element = h("div.bisect", {}, form, this.#status, this.#problem, this.#report);
    engines.watch(() => this.#listReleases());
  }

  /** Stepping through one of the releases changes the page's engine, and keeps the report. */
  refresh() {
    const { inputs, engines } = this.#context;
    const name = engines.plainKey(inputs.value.engine);
    if (!this.#isChosen && engines.hasReleases(name)) this.#engine.value = name;
    if (this.#question() !== this.#asked) this.#clear();
    this.#listReleases();
  }

  #pickEngine() {
    this.#isChosen = true;
    this.refresh();
  }

  #patchFor(engine) {
    const { inputs: { value }, engines } = this.#context;
    return { ...runningAgain(value), ...engineChange(value, engine, engines) };
  }

  #fields(engine) {
    return requestFor({ ...this.#context.inputs.value, ...this.#patchFor(engine) });
  }

  #question() {
    return JSON.stringify(this.#fields(this.#engine.value));
  }

  #listReleases() {
    const { engines } = this.#context;
    const name = this.#engine.value;
    engines.askForReleases(name);
    const versions = engines.releases(name).map((key) => engines.versionOf(key));
    this.#ends.forEach((select, end) => {
      if (select.dataset.listed === `${name} ${versions}`) return;
      select.dataset.listed = `${name} ${versions}`;
      const chosen = select.value;
      fill(select, option("", end ? "newest" : "oldest"), versions.map((v) => option(v, v)));
      select.value = versions.includes(chosen) ? chosen : "";
    });
  }

  #clear() {
    const { engines } = this.#context;
    this.#setRunning(false);
    this.#asked = this.#question();
    this.#shown = null;
    fill(this.#problem);
    fill(this.#report);
    fill(
      this.#status,
      `Finds the releases of ${engines.title(this.#engine.value)} at which the result of your ` +
        "text changes. ",
      engines.canInstall && "It installs those that it needs on this machine, which takes a while.",
    );
  }

  #toggle() {
    if (this.#isRunning) {
      this.#setRunning(false);
      return fill(this.#status, "Stopped. The releases that were installed stay.");
    }
    this.#clear();
    this.#setRunning(true);
    fill(this.#status, "Listing the releases…");
    const { inputs: { value }, engines } = this.#context;
    const name = this.#engine.value;
    const [first, last] = this.#ends.map((select) => select.value || null);
    const fields = this.#fields(engines.plainKey(value.engine) === name ? value.engine : name);
    this.#stream.start(
      { ...fields, first, last, all: this.#all.checked, install: this.#large.checked },
      (answer) => this.#receive(answer),
      () => this.#setRunning(false),
    );
  }

  #receive({ report, error }) {
    if (error) {
      fill(this.#status);
      return fill(this.#problem, icon("warning"), h("p", {}, error));
    }
    const doing = Object.entries(report.running).map(([version, what]) => `${version}: ${what}`);
    const status = report.done ? [report.coverage, ...report.notes].join(" ") : doing.join(" · ");
    if (status !== this.#status.textContent) fill(this.#status, status);
    const content = JSON.stringify({ ...report, running: Object.keys(report.running) });
    if (content === this.#shown) return;
    this.#shown = content;
    const onOpen = (version) => this.#context.onOpen(this.#patchFor(`${report.engine}@${version}`));
    fill(this.#report, bisectReport(report, onOpen));
  }

  #setRunning(isRunning) {
    if (!isRunning) this.#stream.stop();
    if (this.#isRunning) this.#context.engines.refresh();
    this.#isRunning = isRunning;
    this.#report.ariaBusy = isRunning;
    fill(this.#button, isRunning ? "Stop" : "Bisect");
  }
}
