/** Choosing where the text is cut: a kind, its number or offsets, and a tokenizer. */

import { h } from "../lib/dom.js";
import { option, picker } from "./controls.js";
import { cutsByTokens, tokenizerField, tokenizerList } from "./tokenizer.js";

const KINDS = new Map([
  ["", { label: "automatic" }],
  ["markers", { label: "markers whole", argument: "Characters per chunk", initial: "4" }],
  ["chars", { label: "characters", argument: "Characters per chunk", initial: "1" }],
  ["tokens", { label: "tokens", argument: "Tokens per chunk", initial: "1" }],
  ["random", { label: "random", argument: "Seed", initial: "0" }],
  ["cuts", { label: "by hand", argument: "Offsets of the cuts" }],
  ["recorded", { label: "as recorded" }],
  ["whole", { label: "one chunk" }],
]);

function split(chunking) {
  const [kind, ...rest] = (chunking ?? "").split(":");
  return { kind, argument: rest.join(":") };
}

/** The chunking with the cut at `offset` added or removed, starting from the cuts on show. */
export function withCutToggled(chunking, shownCuts, offset) {
  const { kind, argument } = split(chunking);
  const cuts = new Set(kind === "cuts" ? argument.match(/\d+/g)?.map(Number) : shownCuts);
  if (!cuts.delete(offset)) cuts.add(offset);
  return `cuts:${[...cuts].sort((a, b) => a - b)}`;
}

/** `shownCuts()` gives the cuts of the trace on show, which cutting by hand starts from. */
export function chunkingPicker(inputs, { tokenizers, shownCuts, onKind }) {
  const select = h(
    "select",
    { "data-testid": "chunking" },
    [...KINDS].map(([kind, { label }]) => option(kind, label)),
  );
  select.addEventListener("change", () => {
    const kind = select.value;
    const argument = kind === "cuts" ? shownCuts().join() : KINDS.get(kind).initial;
    const tokenizer = inputs.value.tokenizer || (kind === "tokens" && tokenizers[0]) || "";
    inputs.choose({
      chunking: argument === undefined ? kind || null : `${kind}:${argument}`,
      tokenizer,
    });
    onKind(kind);
  });
  inputs.watch(({ chunking }) => (select.value = split(chunking).kind));
  const tokenizer = tokenizerField(inputs, "tokenizer");
  inputs.watch((value) => (tokenizer.hidden = !cutsByTokens(value)));
  return h(
    "div.chunking",
    {},
    picker("Chunking", select),
    argumentField(inputs),
    tokenizer,
    tokenizerList(tokenizers),
  );
}

function argumentField(inputs) {
  const oninput = () =>
    inputs.type({ chunking: `${split(inputs.value.chunking).kind}:${input.value}` });
  const input = h("input.argument", {
    type: "text",
    "data-testid": "chunking-argument",
    autocomplete: "off",
    oninput,
  });
  inputs.watch(({ chunking }) => {
    const { kind, argument } = split(chunking);
    const label = KINDS.get(kind)?.argument;
    input.hidden = !label;
    input.title = input.ariaLabel = label ?? "";
    input.classList.toggle("wide", kind === "cuts");
    if (input.value !== argument) input.value = argument;
  });
  return input;
}
