/** The playground: the inputs beside the stepper. */

import { History } from "../history/history.js";
import { historyDialog } from "../history/history-dialog.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { Live, PAGE_CLOSED } from "../live/live.js";
import { liveDialog } from "../live/live-dialog.js";
import { replyList } from "../proxy/reply-list.js";
import { Stepper } from "../stepper/stepper.js";
import { looksLikeATemplate, withTemplateTaken } from "../template/taking.js";
import { templateDialog } from "../template/template-dialog.js";
import { addTriage, startTriage } from "../triage/panel.js";
import { amend } from "./changes.js";
import { chunkingPicker, withCutToggled } from "./chunking-picker.js";
import { cutShort } from "./cut-short.js";
import { editor } from "./editor.js";
import { enginePicker } from "./engine-picker.js";
import { Engines } from "./engines.js";
import { examplePicker } from "./example-picker.js";
import { formatDialog } from "./format-dialog.js";
import { formatPicker } from "./format-picker.js";
import { grammarDialog } from "./grammar-dialog.js";
import { header } from "./header.js";
import { linesFetcher } from "./lines.js";
import { Installer } from "./installer.js";
import { Messages } from "./messages.js";
import { options } from "./options.js";
import { followPasteClicks } from "./paste-clicks.js";
import { server } from "./server.js";
import { Session } from "./session.js";
import { Inputs } from "./inputs.js";
import { workbench } from "./workbench.js";

const SOURCE = {
  key: "source",
  testId: "input",
  title: "Model output",
  standsAlone: looksLikeATemplate,
  placeholder:
    "Paste what the model wrote, its chunks, a server's events, a log, its chat template or a whole bug report, or drop a file here.",
};
const TOOLS = {
  key: "tools",
  testId: "tools",
  title: "Tools offered",
  placeholder: "Optional. A JSON list of tools, or a whole request body.",
};
const DEFINITION = {
  key: "definition",
  testId: "definition",
  title: "Definition",
  standsAlone: looksLikeATemplate,
  placeholder: '{"version": 2, "extends": "hermes", "rename": {"<tool_call>": "<call>"}}',
};

/** What would change the inputs, or act on a text that is not there yet. */
const HELD_WHILE_LIVE = ".pickers, .editor textarea, .editor .buttons, .options, .tabs, .tab-tools";

/** Holds the listeners that the page has outside its root. */
let mounted = new AbortController();

/** Build the page in `root`, in place of any that was built before. */
export function mount(root, catalog) {
  mounted.abort();
  mounted = new AbortController();
  const inputs = new Inputs((before, after, cause) =>
    amend(before, withTemplateTaken(before, after, catalog.examples), cause)
  );
  const history = new History();
  const shownCuts = () => stepper.cursor.run?.cuts() ?? [];
  const onCut = (offset) =>
    live.running ||
    inputs.choose({ chunking: withCutToggled(inputs.value.chunking, shownCuts(), offset) });
  const stepper = new Stepper({ plotly: loadPlotly(), onCut, fetchLines: linesFetcher(inputs) });
  const { cursor } = stepper;
  const formats = formatDialog(inputs, cursor, {
    formats: catalog.formats,
    detect: server.detect,
    onExample: (name) =>
      session.openExample(catalog.examples.find(({ format }) => format === name)),
    onDefine: (definition) => views.define.edit(definition),
    onTemplate: () => template.open(),
  });
  const grammar = grammarDialog(inputs, cursor, { formats: catalog.formats, send: server.grammar });
  const messages = new Messages(catalog, {
    onRanking: formats.open,
    onHistory: () => recent.open(),
  });
  const engines = new Engines(catalog, server);
  const session = new Session({
    inputs,
    stepper,
    messages,
    catalog,
    engines,
    history,
    send: server.trace,
  });
  const installer = new Installer(engines, () => session.runAgain());
  inputs.watch(({ engine, saved }) => installer.offer(...saved === "stored" ? [] : [engine]));
  const triage = startTriage({ inputs, session, engines });
  const recent = historyDialog(history, session, engines);
  const live = new Live({ inputs, cursor, session, examples: catalog.examples });
  const streams = liveDialog(live, catalog);
  stepper.transport.append(cutShort(inputs, cursor, session));
  const onKind = (kind) => (stepper.tape.cutting = kind === "cuts");
  const pickers = [
    examplePicker(inputs, catalog.examples, (example) => session.openExample(example)),
    formatPicker(inputs, cursor, formats.open),
    enginePicker(inputs, engines),
    chunkingPicker(inputs, { tokenizers: catalog.tokenizers, shownCuts, onKind }),
  ];
  const template = templateDialog({
    inputs,
    cursor,
    session,
    engines,
    catalog,
    send: server.infer,
    onSample: (work) => {
      views.stepOn();
      session.openSample(work);
    },
    onEdit: (format) => views.define.editCopyOf(format),
  });
  const edit = (text) =>
    editor(inputs, {
      cursor,
      onFile: (file) => session.openFile(text.key, file),
      admits: (pasted) => session.admits(text.key, pasted),
      ...text,
    });
  const column = h(
    "div.inputs",
    {},
    editors(edit, messages, installer, { onGrammar: grammar.open, onStream: streams.open }),
    options(inputs, cursor, {
      formats: catalog.formats,
      engines,
      onTemplate: template.open,
      onDefinition: () => views.define.resume(),
    }),
    messages.privacy,
  );
  followPasteClicks(column.querySelector(".source textarea"), stepper);
  const views = workbench({
    inputs,
    stepper,
    session,
    messages,
    live,
    engines,
    catalog,
    triage,
    definitionPanel: edit(DEFINITION),
    onTemplate: template.open,
  });
  addTriage(triage, { root, column, messages, inputs, engines, views });
  if (catalog.proxy) column.prepend(replyList({ inputs, live, views }, mounted.signal));
  forwardIdleKeys(views.shownStepper);
  const desk = h("div.desk", {}, column, views.element);
  fill(
    root,
    header(pickers, recent.button),
    desk,
    [formats, grammar, streams, recent, template].map(({ element }) => element),
  );
  session.beforeOpening(() => {
    live.stop();
    for (const dialog of root.querySelectorAll("dialog[open]")) dialog.close();
  });
  live.watch((running) => {
    root.classList.toggle("streaming", running);
    for (const part of root.querySelectorAll(HELD_WHILE_LIVE)) part.inert = running;
  });
  followWindow({ session, history, live, engines });
  session.start();
  engines.refresh();
}

function listen(target, type, listener) {
  target.addEventListener(type, listener, { signal: mounted.signal });
}

function followWindow({ session, history, live, engines }) {
  listen(window, "hashchange", () => session.followAddress());
  listen(window, "pagehide", () => {
    live.stop(PAGE_CLOSED); // First, so that the recording is the input that is saved.
    session.save();
    history.close();
  });
  // A phone may end a hidden tab without another event.
  listen(document, "visibilitychange", () => document.hidden && session.save());
  listen(window, "beforeunload", (event) => history.store.problem && event.preventDefault());
  listen(window, "storage", () => history.store.announce());
  // The user may be coming back from a terminal where they installed an engine.
  listen(window, "focus", () => engines.refresh());
}

function editors(edit, messages, installer, { onGrammar, onStream }) {
  const opener = (onclick, ...label) =>
    h("button.btn", { type: "button", "aria-haspopup": "dialog", onclick }, label);
  const source = edit({ ...SOURCE, extra: opener(onStream, icon("live"), "Stream") });
  source.append(messages.notes);
  const tools = edit({ ...TOOLS, extra: opener(onGrammar, "Grammar") });
  return [source, messages.error, installer.element, messages.storage, tools];
}

/** Let the keys step when nothing has the focus, and the side arrows also right after a picker. */
function forwardIdleKeys(shownStepper) {
  listen(document, "keydown", (event) => {
    const afterPicker = event.target.matches(".pickers :is(select, button), .compact select") &&
      /^Arrow(Left|Right)$/.test(event.key);
    const idle = event.target === document.body || afterPicker;
    const stepper = shownStepper();
    if (idle && stepper?.element.checkVisibility()) stepper.handleKey(event);
  });
}

/** Loaded beside the page, not before it: the library is large and only the timeline needs it. */
function loadPlotly() {
  if (window.Plotly) return Promise.resolve(window.Plotly);
  return new Promise((resolve, reject) => {
    const src = new URL("../../plotly.js", import.meta.url);
    document.head.append(
      h("script", { src, onload: () => resolve(window.Plotly), onerror: reject }),
    );
  });
}
