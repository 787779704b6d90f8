/** Giving a chat template, as text, a file or a model's name, and seeing what it shows. */

import { dialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { option } from "../page/controls.js";
import { editor } from "../page/editor.js";
import { AUTO, OWN, requestFor } from "../page/inputs.js";
import { Requester } from "../page/requester.js";
import { looksLikeATemplate } from "./taking.js";
import { templateReport } from "./template-report.js";

const TEMPLATE = {
  key: "chat_template",
  testId: "chat-template",
  title: "The template",
  placeholder: "Paste or drop a chat_template.jinja or a tokenizer_config.json.",
};
const ABOUT = "A model's chat template says how it writes its calls. Give one, and Chunkscope " +
  "names the format or derives a new one, shows the prompt, and checks the template for faults.";

/** `onSample` gets inputs to step through, and `onEdit` a format's name or definition. */
export function templateDialog(context) {
  const { inputs, cursor, session, engines, catalog, send, onSample, onEdit } = context;
  let shown = null; // What was inferred from the template, if the report is up to date.
  const problem = h("div.problem", { role: "alert", "data-testid": "template-error" });
  const complain = (text, action) =>
    fill(problem, text && [icon("warning"), h("p", {}, text, action)]);
  const report = h("div.template-report", {
    "data-testid": "template-report",
    tabindex: 0,
    role: "group",
    "aria-label": "What the template shows",
  });
  const box = editor(inputs, {
    ...TEMPLATE,
    cursor,
    onFile: (file) => session.openFile(TEMPLATE.key, file, complain),
    admits: (pasted) => session.admits(TEMPLATE.key, pasted, complain),
  });
  const action = (label, act) => {
    const onclick = () => {
      element.close();
      act();
    };
    return h("button.btn", { type: "button", onclick }, label);
  };
  const asOutput = action("It is model output", () => {
    const { chat_template: source, definition } = inputs.value;
    inputs.load({ source, definition, raw: true }, { own: true });
  });
  const edit = action(
    "Edit this definition",
    () => onEdit(shown.outcome === "built_in" ? shown.format : JSON.stringify(shown.definition)),
  );
  const step = action("Step through its sample", () => {
    const tools = shown.tools.length ? JSON.stringify(shown.tools, null, 2) : "";
    onSample({ source: shown.sample, tools, format: AUTO, raw: true });
  });
  const requester = new Requester(send, ({ error, ...reply }) => {
    if (!inputs.value.chat_template.trim()) return;
    const onclick = () => refresh(false); // A busy server may have run out of time.
    complain(error, h("button.action", { type: "button", onclick }, "Try again"));
    show(error ? null : reply);
  });
  const byName = modelField(inputs, catalog, send, ({ error, chat_template }) => {
    complain(error);
    if (!error && element.open) inputs.replace({ chat_template });
  });
  const element = dialog(
    "template",
    "Chat template",
    h(
      "div.sheet-columns",
      {},
      h("div", {}, byName, box),
      h("div", {}, problem, overruled(inputs), report),
    ),
    h("div.sheet-foot", {}, asOutput, edit, step, action("Close", () => {})),
  );

  function show(reply) {
    shown = reply?.inferred;
    report.ariaBusy = "false";
    fill(report, reply ? templateReport(reply, engines) : h("p.muted", {}, ABOUT));
    edit.hidden = !(shown?.definition || shown?.outcome === "built_in");
    step.hidden = !shown?.sample;
    step.classList.toggle("onward", !inputs.value.source);
  }

  function refresh(typing) {
    const { chat_template, tools } = requestFor(inputs.value);
    complain(null);
    if (!typing || !chat_template) show(null);
    if (!chat_template) return;
    if (!typing) fill(report, h("p.muted", {}, "Rendering conversations with it…"));
    report.ariaBusy = "true";
    requester.request({ chat_template, tools }, { typing });
  }

  function open() {
    asOutput.hidden = true;
    refresh(false);
    element.showModal();
  }

  let known = "";
  inputs.watch(({ chat_template: text }, cause) => {
    const isNew = text !== known;
    known = text;
    if (isNew && element.open) return refresh(cause === "typing");
    if (cause === "load") return isAllThereIs(inputs.value) && open();
    if (!isNew || !looksLikeATemplate(text)) return;
    open(); // It was put where the output goes, so the user must be told what became of it.
    asOutput.hidden = false;
  });
  return { element, open };
}

function isAllThereIs({ chat_template, source, format }) {
  return chat_template.trim() && !source && format !== OWN;
}

/** The report is about the template alone, so it must not pass for that of a run that ignores it. */
function overruled(inputs) {
  const element = h("p.said", { "data-tone": "held", "data-testid": "template-overruled" });
  const onclick = () => inputs.choose({ format: AUTO });
  inputs.watch(({ format, chat_template }) => {
    element.hidden = format === AUTO || !chat_template.trim();
    fill(
      element,
      `The run is read as ${format === OWN ? "your own format" : format}, which you chose. `,
      h("button.action", { type: "button", onclick }, "Let the template decide"),
    );
  });
  return element;
}

/** A public server loads only the models that it lists, and may list none. */
function modelField(inputs, { tokenizers, public: isPublic }, send, onAnswer) {
  if (isPublic && !tokenizers.length) return null;
  const attributes = { "data-testid": "template-model", "aria-label": "Model" };
  const field = isPublic
    ? h("select.entry", attributes, tokenizers.map((name) => option(name, name)))
    : h("input.entry", {
      ...attributes,
      type: "text",
      list: "tokenizers",
      placeholder: "Or a model's Hub name or folder",
      spellcheck: "false",
    });
  const button = h("button.btn", { type: "submit" }, "Load");
  let loaded = null; // The name stays only while the template is the one that it gave.
  const forget = ({ chat_template: text }) => {
    if (isPublic || loaded === null || text === loaded) return;
    [field.value, loaded] = ["", null];
  };
  inputs.watch(forget);
  const requester = new Requester(send, (answer) => {
    fill(button, "Load");
    loaded = answer.chat_template ?? null;
    onAnswer(answer);
  });
  const onsubmit = (event) => {
    event.preventDefault();
    if (!field.value.trim()) return field.focus();
    fill(button, "Loading…");
    requester.request({ tokenizer: field.value });
  };
  return h("form.model-field", { onsubmit }, field, button);
}
