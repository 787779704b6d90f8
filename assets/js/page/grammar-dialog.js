/** The grammar that holds a model to the format in use and the tools offered. */

import { dialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { copyButton, download } from "../lib/export.js";
import { icon } from "../lib/icons.js";
import { grammarForm } from "./grammar-form.js";
import { Requester } from "./requester.js";
import { AUTO, OWN, requestFor } from "./inputs.js";

export function grammarDialog(inputs, cursor, { formats, send }) {
  const intro = h("p");
  const output = h("pre.sheet-text", { "data-testid": "grammar-text", tabindex: 0 });
  const problem = h("p.problem", { role: "alert", "data-testid": "grammar-error" });
  const save = () =>
    download(`${formatName()}.${form.read().ebnf ? "ebnf" : "json"}`, output.textContent);
  const actions = [
    copyButton(output, "Copy the grammar"),
    h("button.btn", { type: "button", onclick: save }, icon("download"), "Download"),
  ];
  const requester = new Requester(send, ({ grammar, error }) => {
    fill(output, grammar);
    fill(problem, error);
    output.ariaBusy = "false";
    for (const button of actions) button.disabled = !grammar;
  });
  const form = grammarForm((typing) => {
    output.ariaBusy = "true";
    for (const button of actions) button.disabled = true;
    const { format, tools } = requestFor(inputs.value);
    const request = { format: format === AUTO ? formatOnShow() : format, tools, ...form.read() };
    requester.request(request, { typing });
  });
  const element = dialog(
    "grammar",
    "Grammar for constrained decoding",
    h(
      "div.sheet-columns",
      {},
      h("div.grammar-form", {}, intro, form.fields),
      h("div.grammar-result", {}, problem, output),
    ),
    h("div.sheet-foot", {}, actions),
  );

  /** A saved trace may bring a definition, whatever the picker says. */
  function formatOnShow() {
    const definition = cursor.run?.trace.custom_format;
    return definition ? JSON.stringify(definition) : formatName();
  }

  /** The chosen format, or else the trace's, which need not be in the catalog. */
  function formatName() {
    const { format } = inputs.value;
    if (![AUTO, OWN].includes(format)) return format;
    return cursor.run?.trace.format ?? formats[0].name;
  }

  function open() {
    const { format } = inputs.value;
    const isOwn = format === OWN || (format === AUTO && cursor.run?.trace.custom_format);
    const shown = isOwn ? "your own format" : formatName();
    fill(intro, "Holds a model to ", h("b", {}, shown), " and to the tools offered.");
    const listed = (wanted) => formats.find(({ name }) => name === wanted);
    form.showFor(listed(formatName()), listed(cursor.run?.trace.custom_format?.extends));
    element.showModal();
  }

  return { element, open };
}
