/** The playground: the inputs beside the stepper. */

import { CompareTab } from "../compare/compare-tab.js";
import { History } from "../history/history.js";
import { historyDialog } from "../history/history-dialog.js";
import { Coach } from "../learn/coach.js";
import { LearnTab } from "../learn/learn-tab.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { Live, PAGE_CLOSED } from "../live/live.js";
import { liveBar } from "../live/live-bar.js";
import { liveDialog } from "../live/live-dialog.js";
import { shareDialog } from "../share/share-dialog.js";
import { Stepper } from "../stepper/stepper.js";
import { amend } from "./changes.js";
import { chunkingPicker, withCutToggled } from "./chunking-picker.js";
import { cutShort } from "./cut-short.js";
import { editor } from "./editor.js";
import { enginePicker, parserPickers } from "./engine-picker.js";
import { Engines } from "./engines.js";
import { examplePicker } from "./example-picker.js";
import { exportDialog } from "./export-dialog.js";
import { formatDialog } from "./format-dialog.js";
import { formatPicker } from "./format-picker.js";
import { grammarDialog } from "./grammar-dialog.js";
import { header } from "./header.js";
import { huntDialog } from "./hunt-dialog.js";
import { Messages } from "./messages.js";
import { options } from "./options.js";
import { followPasteClicks } from "./paste-clicks.js";
import { provenance } from "./provenance.js";
import { scrolling } from "./scrolling.js";
import { server } from "./server.js";
import { Session } from "./session.js";
import { Tabs } from "./tabs.js";
import { Inputs, OWN } from "./inputs.js";

const SOURCE = {
  key: "source",
  testId: "input",
  title: "Model output",
  placeholder:
    "Paste what the model wrote, its chunks, a server's events or a log, or drop a file here.",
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
  title: "Your own format",
  placeholder: '{"version": 1, "base": "hermes", "markers": {"<tool_call>": "<call>"}}',
};

/** What would change the inputs, or act on a text that is not there yet. */
const HELD_WHILE_LIVE = ".pickers, .editor textarea, .editor .buttons, .options, .tabs, .tab-tools";

/** Holds the listeners that the page has outside its root. */
let mounted = new AbortController();

/** Build the page in `root`, in place of any that was built before. */
export function mount(root, catalog) {
  mounted.abort();
  mounted = new AbortController();
  const inputs = new Inputs(amend);
  const history = new History();
  const shownCuts = () => stepper.cursor.run?.cuts() ?? [];
  const onCut = (offset) =>
    live.running ||
    inputs.choose({ chunking: withCutToggled(inputs.value.chunking, shownCuts(), offset) });
  const stepper = new Stepper({ plotly: loadPlotly(), onCut });
  const { cursor } = stepper;
  const formats = formatDialog(inputs, cursor, {
    formats: catalog.formats,
    detect: server.detect,
    onExample: (name) =>
      session.openExample(catalog.examples.find(({ format }) => format === name)),
  });
  const grammar = grammarDialog(inputs, cursor, { formats: catalog.formats, send: server.grammar });
  const messages = new Messages(catalog.public, {
    onRanking: formats.open,
    onHistory: () => recent.open(),
  });
  const engines = new Engines(catalog.engines, server.engines);
  const session = new Session({
    inputs,
    stepper,
    messages,
    catalog,
    engines,
    history,
    send: server.trace,
  });
  const recent = historyDialog(history, session, engines);
  const live = new Live({ inputs, cursor, session, examples: catalog.examples });
  const streams = liveDialog(live, catalog.live);
  stepper.transport.append(cutShort(inputs, cursor, session));
  const onKind = (kind) => (stepper.tape.cutting = kind === "cuts");
  const pickers = [
    examplePicker(inputs, catalog.examples, (example) => session.openExample(example)),
    formatPicker(inputs, cursor, formats.open),
    enginePicker(inputs, engines),
    chunkingPicker(inputs, { tokenizers: catalog.tokenizers, shownCuts, onKind }),
  ];
  const column = h(
    "div.inputs",
    {},
    editors(inputs, session, messages, { cursor, onGrammar: grammar.open, onStream: streams.open }),
    options(inputs, cursor, { formats: catalog.formats, engines }),
    messages.privacy,
  );
  followPasteClicks(column.querySelector(".source textarea"), stepper);
  const views = workbench({ inputs, stepper, session, messages, live, engines, catalog });
  const desk = h("div.desk", {}, column, views);
  fill(
    root,
    header(pickers, recent.button),
    desk,
    [formats, grammar, streams, recent].map(({ element }) => element),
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

/** The tabs, and the tools that act on the run. */
function workbench({ inputs, stepper, session, messages, live, engines, catalog }) {
  const { cursor } = stepper;
  const scrollTo = scrolling(stepper, messages.error);
  const showDebug = (top = debug.element) => {
    tabs.select("Debug");
    scrollTo(top);
  };
  const onOpen = (patch, step) => {
    showDebug();
    session.openResult(patch, step);
    stepper.element.focus({ preventScroll: true });
  };
  const { formats, limits } = catalog;
  const compare = new CompareTab({
    inputs,
    cursor,
    engines,
    formats,
    send: server.compare,
    onOpen,
  });
  const hunt = huntDialog(inputs, { engines, maxSeconds: limits.seconds, onOpen });
  const exports = exportDialog(inputs, engines);
  const share = shareDialog(inputs, cursor, limits.max_text_bytes);
  const borrow = (other, step) => {
    showDebug();
    session.borrow(other, step);
    stepper.element.focus({ preventScroll: true });
  };
  const coach = new Coach(inputs, cursor, borrow);
  const learn = new LearnTab({
    send: server.learn,
    formats,
    tokenizers: catalog.tokenizers,
    onOpen: borrow,
    onLesson: (lessons, index) => coach.start(lessons, index),
  });
  const tool = (name, label, title, onclick) =>
    h(
      "button.btn",
      { type: "button", "aria-haspopup": "dialog", title, onclick },
      icon(name),
      label,
    );
  const tools = [
    parserPickers(inputs, cursor, engines),
    provenance(cursor),
    tool("target", "Hunt", "Search for a chunking that changes the result", hunt.open),
    tool("download", "Export", "Make a test, a bug report or a case from this run", exports.open),
    tool("link", "Share", "Make a link to this step", share.open),
  ];
  const debug = { element: h("div.debug", {}, coach.element, stepper.element), tools, stepper };
  const views = { Debug: debug, Compare: compare, Learn: learn };
  const tabs = new Tabs(views);
  session.beforeOpening(showDebug);
  tabs.bar.append(liveBar(live, stepper));
  live.watch((running) => {
    if (!running) return;
    showDebug(tabs.bar); // Stop is in that bar.
    stepper.element.focus({ preventScroll: true });
  });
  forwardIdleKeys(() => views[tabs.selected].stepper);
  return h("div.workbench", {}, tabs.elements, hunt.element, exports.element, share.element);
}

function editors(inputs, session, messages, { cursor, onGrammar, onStream }) {
  const edit = (text) =>
    editor(inputs, {
      ...text,
      cursor,
      onFile: (file) => session.openFile(text.key, file),
      admits: (pasted) => session.admits(text.key, pasted),
    });
  const opener = (onclick, ...label) =>
    h("button.btn", { type: "button", "aria-haspopup": "dialog", onclick }, label);
  const source = edit({ ...SOURCE, extra: opener(onStream, icon("live"), "Stream") });
  source.append(messages.notes);
  const definition = edit(DEFINITION);
  definition.append(h("p.notes", {}, "Change the right-hand markers to your model's."));
  inputs.watch(({ format }) => (definition.hidden = format !== OWN));
  const tools = edit({ ...TOOLS, extra: opener(onGrammar, "Grammar") });
  return [source, messages.error, messages.storage, definition, tools];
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
