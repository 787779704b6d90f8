/** Naming a tokenizer. It counts only where its field is shown: to cut by tokens, or to read ids. */

import { h } from "../lib/dom.js";
import { option } from "./controls.js";

const FENCE_OR_COMMENT = /^[ \t]*(?:```|~~~|#|\/\/).*/gm;
const LABEL = /^[^\n=:[]{0,80}[=:]/;

export function cutsByTokens({ chunking }) {
  return chunking?.startsWith("tokens") ?? false;
}

/** Whether the input could be a list of token ids. The server decides whether it is. */
export function holdsTokenIds({ source, raw }) {
  const body = source.replace(FENCE_OR_COMMENT, "").trim().replace(LABEL, "");
  return !raw && /^[\s\d,;`()[\]]+$/.test(body) && /\d\s*[,\]]/.test(body);
}

/** It acts on Enter or on leaving the field, since each half-typed name would be a download. */
export function tokenizerField(inputs, testId) {
  const input = h("input.tokenizer", {
    type: "text",
    list: "tokenizers",
    placeholder: "Hub name or folder, then Enter",
    spellcheck: "false",
    "aria-label": "Tokenizer",
    "data-testid": testId,
    onchange: () => inputs.choose({ tokenizer: input.value }),
  });
  inputs.watch(({ tokenizer }) => {
    if (input !== document.activeElement) input.value = tokenizer;
  });
  return input;
}

/** The names that every tokenizer field suggests. */
export function tokenizerList(names) {
  return h("datalist", { id: "tokenizers" }, names.map((name) => option(name)));
}
