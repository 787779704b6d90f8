/** What the text alone does not say about a stream. */

import { h } from "../lib/dom.js";
import { capturePicker } from "./capture-picker.js";
import { chosenSettings } from "./chosen-settings.js";
import { segmented } from "./controls.js";
import { OWN } from "./inputs.js";
import { cutsByTokens, holdsTokenIds, tokenizerField } from "./tokenizer.js";

export function options(inputs, cursor, { formats, engines, onTemplate, onDefinition }) {
  const usual = h("span", {}, "auto");
  const recorded = h("span", {}, "auto");
  cursor.watchRun(({ trace, live }) => {
    const opens = trace.starts_in_reasoning ?? trace.custom_format?.starts_in_reasoning ??
      formats.find(({ name }) => name === trace.format)?.starts_in_reasoning;
    const decided = inputs.value.starts_in_reasoning === null;
    usual.textContent = decided ? `auto: ${opens ? "yes" : "no"}` : "auto";
    const asRecorded = !live && inputs.value.finish_reason === null &&
      inputs.value.cut_after === null;
    recorded.textContent = asRecorded ? `auto: ${trace.finish_reason}` : "auto";
  });
  const ids = h("label.option", {}, "Tokenizer", tokenizerField(inputs, "ids-tokenizer"));
  inputs.watch((value) => (ids.hidden = cutsByTokens(value) || !holdsTokenIds(value)));
  return h(
    "section.panel.options",
    { "aria-label": "Options" },
    chosenSettings(inputs, engines),
    definitionRow(inputs, onDefinition),
    templateRow(inputs, onTemplate),
    capturePicker(inputs, cursor),
    ids,
    segmented(inputs, "starts_in_reasoning", "Prompt opened reasoning", [
      [null, usual],
      [true, "yes"],
      [false, "no"],
    ]),
    segmented(inputs, "finish_reason", "Finish reason", [[null, recorded], ["stop", "stop"], [
      "length",
      "length",
    ]]),
    skipping(inputs, cursor, formats),
    segmented(inputs, "raw", "Read the input", [[false, "detect its form"], [true, "raw"]]),
  );
}

function definitionRow(inputs, onclick) {
  const button = h("button.action", { type: "button", onclick }, "Edit the definition");
  const element = h("div.option", {}, "Your own format", button);
  inputs.watch(({ format }) => (element.hidden = format !== OWN));
  return element;
}

function templateRow(inputs, onclick) {
  const button = h("button.action", { type: "button", "aria-haspopup": "dialog", onclick });
  inputs.watch(({ chat_template: text }) => {
    button.textContent = text.trim() ? "See what it shows" : "Add a template";
  });
  return h("div.option", {}, "Chat template", button);
}

/** Shown only while the output has a marker to skip, or the choice has to be taken back. */
function skipping(inputs, cursor, formats) {
  const usual = h("span", {}, "auto");
  const choices = [[null, usual], [true, "yes"], [false, "no"]];
  const element = segmented(inputs, "skip_special_tokens", "Skip special tokens", choices);
  element.dataset.testid = "skip-special-tokens";
  element.hidden = true;
  cursor.watchRun(({ trace, parsedByServer }) => {
    const chosen = inputs.value.skip_special_tokens;
    const markers = formats.find(({ name }) => name === trace.format)?.skippable ?? [];
    const hasMarker = trace.custom_format || markers.some((marker) => trace.text.includes(marker));
    element.hidden = !chosen && (parsedByServer || !hasMarker);
    usual.textContent = chosen === null && trace.stripped ? "auto: yes" : "auto";
  });
  return element;
}
