/** The offer to install an engine that a run needs, and its progress. */

import { fill, h } from "../lib/dom.js";
import { Stream } from "./stream.js";

export class Installer {
  element = h("div.installer", { "data-testid": "installer", hidden: true });
  #engines;
  #onInstalled;
  #stream = new Stream("install");
  #wanted = [];
  #installing = null;
  #said = null;

  constructor(engines, onInstalled) {
    this.#engines = engines;
    this.#onInstalled = onInstalled;
    engines.watch(() => this.#draw());
  }

  /** The keys of the engines that are to run. An install goes on if they change. */
  offer(...keys) {
    if (keys.join() === this.#wanted.join()) return;
    this.#wanted = keys;
    if (!this.#installing) this.#said = null;
    this.#draw();
  }

  #draw() {
    const engines = this.#engines;
    const missing = engines.canInstall && this.#wanted.find((key) => engines.isMissing(key));
    const key = this.#installing ?? missing;
    this.element.hidden = !key;
    const content = `${key} ${this.#installing} ${this.#said}`;
    if (!key || content === this.element.dataset.content) return;
    this.element.dataset.content = content;
    const [label, onclick] = this.#installing
      ? ["Stop", () => this.#end("Stopped. Nothing was changed.")]
      : [`Install ${engines.title(key)}`, () => this.#install(key)];
    const hadFocus = this.element.contains(document.activeElement);
    const button = h("button.btn", { type: "button", onclick }, label);
    fill(
      this.element,
      button,
      this.#installing && h("progress", { "aria-label": `Installing ${engines.title(key)}` }),
      h("p.muted", { role: "status" }, this.#said),
    );
    if (hadFocus) button.focus();
  }

  #install(key) {
    let problem = null;
    this.#installing = key;
    this.#said = "Starting…";
    this.#draw();
    const receive = ({ progress, error }) => {
      problem = error;
      this.#said = progress ?? error;
      this.#draw();
    };
    this.#stream.start({ engine: key }, receive, () => {
      this.#end(problem);
      if (!problem) this.#onInstalled();
    });
  }

  #end(said) {
    this.#stream.stop();
    this.#installing = null;
    this.#said = said ?? null;
    this.#draw();
    this.#engines.refresh();
  }
}
