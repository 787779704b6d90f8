/** The run as a file to preview, copy or download. The server writes the text and keeps none of it. */

import { dialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { copyButton, download } from "../lib/export.js";
import { icon } from "../lib/icons.js";
import { counted } from "../lib/text.js";
import { maybeRedacted, REDACTED, UNCHECKED } from "../share/redaction.js";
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
const REPLY = "The triage's answer in Markdown, ready to post as a reply.";

export function exportDialog(inputs, { engines, recognition, triage }) {
  let kind = "pytest";
  let files = {};
  let ending = null; // `{error}` or `{}`, once no more files will come.
  let checked = null; // The inputs, once they are known to hold no report's keys.
  const isReport = () => Boolean(checked?.report) && !checked.raw;
  const isReply = () => kind === "markdown" && isReport();
  const file = () => (isReply() ? replyOf(triage) : files[kind] ?? ending ?? {});
  const redacted = h("p", { "data-testid": "export-redacted", hidden: true }, REDACTED);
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
    if (isReport()) ask();
    show();
  });
  const stream = new Stream("export");
  const element = dialog(
    "export",
    "Export this run",
    h("div.export-body", {}, h("div.export-kinds", {}, kinds, about), redacted, problem, preview),
    h("div.sheet-foot", {}, name, actions),
  );
  element.addEventListener("close", () => {
    if (element.open) return;
    stream.stop();
    files = {};
    checked = null;
  });
  triage.watch(() => isReply() && show());

  function show() {
    const { text = "", error } = file();
    const cut = text.length > PREVIEW_UNITS;
    fill(about, isReply() ? REPLY : KINDS[kind][1]);
    fill(problem, error);
    fill(preview, text.slice(0, PREVIEW_UNITS));
    fill(name, file().name, cut && ` (the first ${counted(PREVIEW_UNITS, "character")} are shown)`);
    preview.ariaBusy = isReply() ? !text && !error : !ending;
    const waiting = isReply() ? "Waiting for the triage…" : engines.waitingFor(inputs.value.engine);
    preview.dataset.placeholder = text || error || preview.ariaBusy === "false" ? "" : waiting;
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

  /** A report's files come one at a time, or the server would triage it again for the reply. */
  function ask() {
    if (files[kind] || isReply()) return;
    ending = null;
    stream.start({ ...requestFor(checked), ...(isReport() && { kind }) }, receive, end);
  }

  async function open() {
    const mine = files = {};
    ending = checked = null;
    redacted.hidden = true;
    show();
    element.showModal();
    const { value } = inputs;
    const safe = recognition.mayBeReport
      ? await maybeRedacted(value, recognition.isNew)
      : { inputs: value };
    if (files !== mine) return;
    redacted.hidden = !safe?.isRedacted;
    checked = safe?.inputs;
    if (safe) ask();
    else ending = { error: UNCHECKED };
    show();
  }

  return { element, open };
}

/** The page's engine is only what the stepper shows, so the reply is not the run's export. */
function replyOf({ answer, error, isBusy }) {
  if (error) return { error };
  return answer && !isBusy ? { name: "reply.md", text: answer.reply } : {};
}
