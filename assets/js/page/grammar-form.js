/** What a grammar depends on, besides the format and the tools. */

import { fill, h } from "../lib/dom.js";
import { option } from "./controls.js";

const CONSTRAINTS = {
  response_format: '{"type": "json_schema", "json_schema": {"schema": {"type": "object"}}}',
  structured_outputs: '{"json": {"type": "object"}}',
};

/** `onChange` is told whether the user is typing. */
export function grammarForm(onChange) {
  const select = (testId, ...options) =>
    h("select.entry", { "data-testid": testId, onchange: () => changed(false) }, options);
  const ebnfOption = option("ebnf", "EBNF");
  const kind = select(
    "grammar-kind",
    option("tag", "xgrammar structural tag"),
    ebnfOption,
  );
  const architecture = select("grammar-architecture");
  const constraint = select(
    "grammar-constraint",
    option("", "nothing"),
    Object.keys(CONSTRAINTS).map((name) => option(name, name)),
  );
  const json = h("textarea.entry", {
    "data-testid": "grammar-json",
    spellcheck: "false",
    oninput: () => changed(true),
  });
  const field = (label, control) => h("label", {}, h("span.tag", {}, label), control);
  const architectureField = field("Architecture", architecture);
  const constraintField = field("Constrain the answer with", constraint);
  const jsonField = field("Its value in the request, as JSON", json);
  let shownFormat = null;

  function changed(typing) {
    const ebnf = kind.value === "ebnf";
    architectureField.hidden = ebnf || architecture.length < 2;
    constraintField.hidden = ebnf;
    jsonField.hidden = ebnf || !constraint.value;
    json.placeholder = CONSTRAINTS[constraint.value] ?? "";
    onChange(typing);
  }

  /**
   * Fit the choices to the catalog's entry for the format, or else for the one that it extends.
   * Only the server knows whether a format with no entry of its own has an EBNF grammar.
   */
  function showFor(listed, extended) {
    const format = listed ?? extended;
    const mayBeEbnf = listed?.ebnf ?? true;
    if (format !== shownFormat || mayBeEbnf === ebnfOption.disabled) {
      shownFormat = format;
      kind.value = format?.ebnf ? "ebnf" : "tag";
      ebnfOption.disabled = !mayBeEbnf;
      const names = format?.architectures ?? [];
      fill(architecture, option("", "the format's default"), names.map((n) => option(n, n)));
    }
    changed(false);
  }

  function read() {
    if (kind.value === "ebnf") return { ebnf: true };
    const constrained = constraint.value && json.value.trim();
    return {
      architecture: architecture.value || null,
      ...(constrained && { [constraint.value]: json.value }),
    };
  }

  const fields = [field("Kind", kind), architectureField, constraintField, jsonField];
  return { fields, showFor, read };
}
