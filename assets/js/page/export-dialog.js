/** The run as a file to preview, copy or download. The server writes the text and keeps none of it. */

import { dialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { copyButton, download } from "../lib/export.js";
import { icon } from "../lib/icons.js";
import { counted } from "../lib/text.js";
import { switcher } from "./controls.js";
import { Stream } from "./stream.js";
import { requestFor } from "./inputs.js";

const PREVIEW_UNITS = 100_000;
const KINDS = {
  pytest: [
    "pytest file",
    "Replays these chunks on the engine. Its first lines say whether it fails.",
  ],
  markdown: [
    "Bug report",
    "Markdown with the version, the chunks, and what was seen and expected.",
  ],
  case: ["Case", "One line for a file of cases that chunkscope check replays."],
  html: ["Offline stepper", "One HTML file that steps through this run with no server."],
  trace: ["Trace", "Every step of the run, as JSON."],
};

export function exportDialog(inputs, engines) {
  let kind = "pytest";
  let files = {};
  let ending = null; // `{error}` or `{}`, once no more files will come.
  const file = () => files[kind] ?? ending ?? {};
  const about = h("p.muted");
  const name = h("span.file-name", { "data-testid": "export-name" });
  const problem = h("p.problem", { role: "alert", "data-testid": "export-error" });
  const preview = h("pre.sheet-text", { "data-testid": "export-text", tabindex: 0 });
  const save = () => download(file().name, file().text);
  const actions = [
    copyButton(preview, "Copy the export", () => file().text),
    h("button.btn", { type: "button", onclick: save }, icon("download"), "Download"),
  ];
  const choices = Object.entries(KINDS).map(([key, [label]]) => [key, label]);
  const kinds = switcher("Kind of export", choices, (picked) => {
    kind = picked;
    show();
  });
  const stream = new Stream("export");
  const element = dialog(
    "export",
    "Export this run",
    h("div.export-body", {}, h("div.export-kinds", {}, kinds, about), problem, preview),
    h("div.sheet-foot", {}, name, actions),
  );
  element.addEventListener("close", () => {
    if (element.open) return;
    stream.stop();
    files = {};
  });

  function show() {
    const { text = "", error } = file();
    const cut = text.length > PREVIEW_UNITS;
    fill(about, KINDS[kind][1]);
    fill(problem, error);
    fill(preview, text.slice(0, PREVIEW_UNITS));
    fill(name, file().name, cut && ` (the first ${counted(PREVIEW_UNITS, "character")} are shown)`);
    preview.ariaBusy = !ending;
    preview.dataset.placeholder = files[kind] || ending
      ? ""
      : engines.waitingFor(inputs.value.engine);
    for (const button of actions) button.disabled = !text;
  }

  function receive(answer) {
    if (answer.error) ending = answer;
    else files[answer.kind] = answer.file;
    if (answer.kind === kind) show();
  }

  function end() {
    ending ??= {};
    show();
  }

  function open() {
    files = {};
    ending = null;
    show();
    stream.start(requestFor(inputs.value), receive, end);
    element.showModal();
  }

  return { element, open };
}
