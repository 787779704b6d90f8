/** How one side of a comparison departs from the pickers at the top of the page. */

import { h } from "../lib/dom.js";
import { chunkingInWords } from "../page/chunking-words.js";
import { compactPicker, option } from "../page/controls.js";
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

  constructor(side, { engines, formats }, onChange) {
    const select = (key, options) =>
      h(
        "select",
        { "data-testid": `${side}-${key}`, onchange: onChange },
        option("", "as above"),
        options,
      );
    const plain = (name) => option(name, name);
    this.#selects = {
      engine: select("engine", engines.keys.map((key) => option(key, engines.title(key)))),
      format: select("format", [AUTO, ...formats.map(({ name }) => name).sort()].map(plain)),
      chunking: select("chunking", CHUNKINGS.map((each) => option(each, chunkingInWords(each)))),
    };
    const { engine, format, chunking } = this.#selects;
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
    const sameParsers = patch.engine === inputs.engine && patch.format === inputs.format;
    return sameParsers ? patch : { ...patch, ...withEngine(patch.engine) };
  }
}
