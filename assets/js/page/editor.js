/** A panel for one text of the inputs, which can be typed, pasted, picked as a file or dropped. */

import { isRunFile } from "../history/run-file.js";
import { h, panel } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { FOLDED_FROM, folding } from "./folding.js";
import { applyEdit, asShown } from "./line-endings.js";
import { isSavedTrace, megabytes } from "./sizes.js";

/** A text box takes seconds to lay out a few megabytes, and nobody edits so long a trace by hand. */
const MAX_SHOWN_TRACE = 200_000;
/** A selection of this share of the text is meant as all of it: a drag easily misses an end. */
const WHOLE_SHARE = 0.9;

/**
 * `key` names the text in the inputs, and `extra` joins the bar. `onFile` gets each file, and
 * `admits` says whether a pasted text may come in, and `standsAlone` whether it is never a part of
 * another. `cursor` is the stepper's.
 */
export function editor(inputs, options) {
  const { key, testId, title, placeholder, extra, onFile, admits, standsAlone, cursor } = options;
  let shown = "";
  let replacing = false;
  const area = h("textarea", {
    "data-testid": testId,
    "aria-label": title,
    placeholder,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });
  const setText = folding(area, cursor);
  const isAllSelected = () =>
    isKeptOut(shown) || area.selectionEnd - area.selectionStart > WHOLE_SHARE * area.textLength;
  area.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (isRunFile(text)) {
      event.preventDefault();
      onFile(new File([text], "What you pasted"));
    } else if (!admits(text)) event.preventDefault();
    else if (isKeptOut(text) || standsAlone?.(text)) {
      event.preventDefault();
      inputs.replace({ [key]: text });
    } else if (text.length >= FOLDED_FROM && takesThePlaceOfAll(area)) {
      event.preventDefault();
      if (isAllSelected()) inputs.replace({ [key]: asShown(text) });
      else inputs.choose({ [key]: asShown(text) });
    }
  });
  area.addEventListener("beforeinput", (event) => {
    replacing = isAllSelected();
    // Text may also be dragged in, or come whole from a phone's keyboard.
    if (!event.cancelable || !standsAlone?.(event.data ?? "")) return;
    event.preventDefault();
    if (admits(event.data)) inputs.replace({ [key]: event.data });
  });
  area.addEventListener("input", ({ inputType }) => {
    shown = isKeptOut(shown) ? area.value : applyEdit(inputs.value[key], area.value);
    if (replacing) inputs.replace({ [key]: shown });
    // No further keystroke is expected after a paste, so there is no pause to wait for.
    else if (inputType === "insertFromPaste") inputs.choose({ [key]: shown });
    else inputs.type({ [key]: shown });
  });
  inputs.watch(({ [key]: text }) => {
    const keptOut = isKeptOut(text);
    if (keptOut || text !== shown) setText(keptOut ? "" : asShown(text));
    area.placeholder = keptOut ? standIn(text) : placeholder;
    shown = text;
  });
  const buttons = h("div.buttons", {}, extra, filePicker(testId, title, onFile));
  const element = panel(`editor.${key}`, title, buttons, area);
  acceptDrops(element, onFile);
  return element;
}

function takesThePlaceOfAll({ selectionStart, selectionEnd, textLength }) {
  return selectionEnd - selectionStart === textLength;
}

function isKeptOut(text) {
  return text.length > MAX_SHOWN_TRACE && isSavedTrace(text);
}

function standIn({ length }) {
  return `A saved trace of ${
    megabytes(length)
  }, too long to show here. Type or paste to replace it.`;
}

function filePicker(testId, title, onFile) {
  const input = h("input", { type: "file", hidden: true, "data-testid": `${testId}-file` });
  input.addEventListener("change", () => {
    if (input.files.length) onFile(input.files[0]);
    input.value = ""; // Otherwise picking the same file again would go unnoticed.
  });
  const attributes = {
    type: "button",
    "aria-label": `Open file: ${title}`,
    onclick: () => input.click(),
  };
  return [h("button.btn", attributes, icon("upload"), "Open file"), input];
}

function acceptDrops(element, onFile) {
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  element.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    element.classList.add("dropping");
  });
  element.addEventListener("dragleave", () => element.classList.remove("dropping"));
  element.addEventListener("drop", (event) => {
    element.classList.remove("dropping");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    onFile(event.dataTransfer.files[0]);
  });
}
