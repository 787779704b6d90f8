/** Every setting that is not on its default, as a button that clears it. */

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { chunkingInWords } from "./chunking-words.js";
import { BLANK_INPUTS, OWN, requestFor, SETTINGS, TEXTS, withEngine } from "./inputs.js";

const WORDS = {
  format: (format) => (format === OWN ? "your own format" : `format ${format}`),
  tools: () => "tools",
  chat_template: () => "chat template",
  starts_in_reasoning: (opened) => `prompt ${opened ? "opened" : "did not open"} reasoning`,
  finish_reason: (reason) => `finish reason ${reason}`,
  chunking: (chunking) => `cut ${chunkingInWords(chunking)}`,
  tokenizer: (name) => `tokenizer ${name}`,
  raw: () => "raw input",
  engine: (key, engines) => `engine ${engines.title(key)}`,
  tool_parser: (name) => `tool parser ${name}`,
  reasoning_parser: (name) => `reasoning parser ${name}`,
  reparse: () => "parsed again",
  cut_after: (step) => `cut short after step ${step}`,
  capture: (number) => `capture ${number}`,
  skip_special_tokens: (skips) => `special tokens ${skips ? "skipped" : "kept"}`,
};

/** `{words, clearing}` for each setting that has an effect. A trace as stored has none. */
export function chosenIn(inputs, engines) {
  const [asked, usual] = [inputs, BLANK_INPUTS].map(requestFor);
  const isChosen = (key) => asked[key] !== usual[key] && inputs[key] !== BLANK_INPUTS[key];
  return SETTINGS.filter(isChosen).map((key) => ({
    words: WORDS[key](inputs[key], engines),
    clearing: key === "engine" ? withEngine(BLANK_INPUTS.engine) : { [key]: BLANK_INPUTS[key] },
  }));
}

export function chosenSettings(inputs, engines) {
  const element = h("div.chosen-settings", {
    role: "group",
    "aria-label": "Settings in use",
    "data-testid": "chosen-settings",
    tabindex: -1,
  });
  const clear = (patch) => {
    // Only texts are too much to choose again, so only they need a run in the history.
    if (TEXTS.some((key) => key in patch)) inputs.replace(patch);
    else inputs.choose(patch);
    (element.querySelector("button") ?? element).focus({ preventScroll: true });
  };
  const button = ({ words, clearing }) => {
    const attributes = { type: "button", title: `Clear: ${words}`, onclick: () => clear(clearing) };
    const named = { ...attributes, "aria-label": attributes.title };
    return h("button.setting", named, h("span", {}, words), icon("close"));
  };
  inputs.watch((value) => {
    const chosen = chosenIn(value, engines);
    const onclick = () => clear(Object.assign({}, ...chosen.map(({ clearing }) => clearing)));
    const all = h("button.action", { type: "button", onclick }, "Clear all");
    fill(element, chosen.map(button), chosen.length > 1 && all);
  });
  return element;
}
