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
    const request = { format: format === AUTO ? formatName() : format, tools, ...form.read() };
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

  /** The registered format in use: the chosen one, the detected one or the base of one's own. */
  function formatName() {
    const { format } = inputs.value;
    if (![AUTO, OWN].includes(format)) return format;
    return cursor.run?.trace.format ?? formats[0].name;
  }

  function open() {
    const shown = inputs.value.format === OWN ? "your own format" : formatName();
    fill(intro, "Holds a model to ", h("b", {}, shown), " and to the tools offered.");
    form.showFor(formats.find(({ name }) => name === formatName()));
    element.showModal();
  }

  return { element, open };
}
