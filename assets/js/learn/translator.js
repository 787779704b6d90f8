/** One message, written in the chosen formats side by side. */

import { fill, h, panel } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { formatSearchField, searchFormats } from "../page/format-search.js";
import { recall, remember } from "../page/storage.js";
import { asker, stepThrough } from "./asking.js";

const FIRST = {
  reasoning: "Need the tide.",
  content: "Checking.",
  calls: '[{"name": "tide", "arguments": {"port": "Brest", "days": 2}}]',
  tokenizer: "",
  formats: ["hermes", "qwen3_coder", "pythonic", "harmony"],
};

export function translator({ send, formats, tokenizers, onOpen }) {
  const message = { ...FIRST, ...recall("translate") };
  const results = h("div.translations", { "data-testid": "translations" });
  const { problem, ask } = asker(send, ({ translations }) => fill(results, translations.map(card)));
  const change = (patch, typing) => {
    remember("translate", Object.assign(message, patch));
    ask({ view: "translate", ...message, tokenizer: message.tokenizer.trim() || null }, typing);
  };
  const field = (key, label) => {
    const oninput = ({ target }) => change({ [key]: target.value }, true);
    return h(
      "label",
      {},
      label,
      h("textarea", { rows: 2, spellcheck: "false", oninput }, message[key]),
    );
  };
  const chip = ({ name }) => {
    const onchange = ({ target }) => {
      const others = message.formats.filter((each) => each !== name);
      change({ formats: target.checked ? [...others, name] : others });
    };
    const checked = message.formats.includes(name);
    return h("label", {}, h("input", { type: "checkbox", checked, onchange }), name);
  };
  const tokenizer = h(
    "label",
    {},
    "Tokenizer, for counts",
    h("input", {
      list: "translate-tokenizers",
      value: message.tokenizer,
      placeholder: "a Hub name",
      onchange: ({ target }) => change({ tokenizer: target.value }),
    }),
    h(
      "datalist",
      { id: "translate-tokenizers" },
      tokenizers.map((value) => h("option", { value })),
    ),
  );

  function card({ format, error, work: inputs, tokens, note }) {
    if (error) return panel("translation", format, null, h("p.panel-body", {}, error));
    const count = tokens && h("span.aside", {}, counted(tokens, "token"));
    const body = h(
      "div.panel-body",
      {},
      h("pre.sample", {}, inputs.source),
      note && h("p.muted", {}, note),
    );
    return panel("translation", format, [count, stepThrough(format, () => onOpen(inputs))], body);
  }

  change({});
  const fields = [
    field("reasoning", "Reasoning"),
    field("content", "Content"),
    field("calls", "Calls, as JSON"),
  ];
  const form = h(
    "div.panel.message-form",
    {},
    h("div.fields", {}, fields, tokenizer),
    searchable(formats, chip),
  );
  return { element: h("div.translate", {}, form, problem, results) };
}

/** The formats by name, under a field that narrows them. `chip` draws one. */
function searchable(formats, chip) {
  const sorted = formats.toSorted((a, b) => a.name.localeCompare(b.name, "en"));
  const chips = h("div.chips", {
    role: "group",
    "aria-label": "Formats to write",
    "data-placeholder": "No such format.",
  });
  const show = () => fill(chips, searchFormats(sorted, search.value).map(chip));
  const search = formatSearchField("translate-search", "Find a format by its name or model", show);
  show();
  return [search, chips];
}
