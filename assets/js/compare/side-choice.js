/** How one side of a comparison departs from the pickers at the top of the page. */

import { h } from "../lib/dom.js";
import { chunkingInWords } from "../page/chunking-words.js";
import { compactPicker, option } from "../page/controls.js";
import { listEngines } from "../page/engine-options.js";
import { engineChange } from "../page/engine-picker.js";
import { AUTO, runningAgain, withEngine } from "../page/inputs.js";

const CHUNKINGS = [
  "whole",
  "markers:16",
  "markers:4",
  "markers:1",
  "chars:1",
  "random:0",
  "recorded",
];

export class SideChoice {
  #selects;
  #engines;
  #showEngine;

  constructor(side, { inputs, engines, formats }, onChange) {
    this.#engines = engines;
    const select = (key, options) =>
      h(
        "select",
        { "data-testid": `${side}-${key}`, onchange: onChange },
        option("", "as above"),
        options,
      );
    const plain = (name) => option(name, name);
    this.#selects = {
      engine: select("engine"),
      format: select("format", [AUTO, ...formats.map(({ name }) => name).sort()].map(plain)),
      chunking: select("chunking", CHUNKINGS.map((each) => option(each, chunkingInWords(each)))),
    };
    const { engine, format, chunking } = this.#selects;
    this.#showEngine = listEngines(engine, engines, {
      first: [...engine.options],
      wanted: () => [inputs.value.engine, engine.value],
    });
    this.element = h(
      "div.side-choice",
      { role: "group", "aria-label": `The ${side} side` },
      compactPicker("Engine", engine),
      compactPicker("Format", format),
      compactPicker("Chunking", chunking),
    );
  }

  set(choices) {
    for (const [key, select] of Object.entries(this.#selects)) select.value = choices[key] ?? "";
    this.#showEngine(choices.engine ?? "");
  }

  /** The releases that are listed follow the engines that are chosen. */
  relist() {
    this.#showEngine(this.#selects.engine.value);
  }

  /**
   * The change to `inputs` that gives this side. Another engine or format resets the parsers, and
   * any choice runs a saved trace again.
   */
  patch(inputs) {
    const chosen = Object.entries(this.#selects).map((
      [key, { value }],
    ) => [key, value || inputs[key]]);
    const departs = Object.values(this.#selects).some(({ value }) => value);
    const { saved } = departs ? runningAgain(inputs) : inputs;
    const patch = { ...Object.fromEntries(chosen), saved };
    const isSameFormat = patch.format === inputs.format;
    const { engine } = patch;
    return {
      ...patch,
      ...isSameFormat ? engineChange(inputs, engine, this.#engines) : withEngine(engine),
    };
  }
}
