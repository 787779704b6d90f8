/** Naming a tokenizer. It counts only where its field is shown: to cut by tokens, or to read ids. */

import { h } from "../lib/dom.js";
import { option } from "./controls.js";

const FENCE_OR_COMMENT = /^[ \t]*(?:```|~~~|#|\/\/).*/gm;
const LABEL = /^[^\n=:[]{0,80}[=:]/;
const LISTED_IDS = /\btoken_ids["']?\s*[:=]\s*\[\s*\d|["']token_id:\d/;

export function cutsByTokens({ chunking }) {
  return chunking?.startsWith("tokens") ?? false;
}

/** Whether the input could be a list of token ids, or a reply that lists them. The server decides whether it is. */
export function holdsTokenIds({ source, raw }) {
  if (!raw && !source.startsWith('{"version"') && LISTED_IDS.test(source)) return true;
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
