/** The tabs, and the tools that act on the run. */

import { CompareTab } from "../compare/compare-tab.js";
import { DefineTab } from "../define/define-tab.js";
import { Coach } from "../learn/coach.js";
import { LearnTab } from "../learn/learn-tab.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { liveBar } from "../live/live-bar.js";
import { shareDialog } from "../share/share-dialog.js";
import { parserPickers } from "./engine-picker.js";
import { exportDialog } from "./export-dialog.js";
import { huntDialog } from "./hunt-dialog.js";
import { OWN } from "./inputs.js";
import { provenance } from "./provenance.js";
import { scrolling } from "./scrolling.js";
import { server } from "./server.js";
import { Tabs } from "./tabs.js";

/** `definitionPanel` is the definition's text box, and `onTemplate` asks for a chat template. */
export function workbench(parts) {
  const { inputs, stepper, session, messages, live, engines, catalog, triage } = parts;
  const { cursor } = stepper;
  const { recognition } = session;
  const scrollTo = scrolling(stepper, messages.error);
  const showDebug = (top = debug.element) => {
    tabs.select("Debug");
    scrollTo(top);
  };
  const stepOn = () => {
    showDebug();
    stepper.element.focus({ preventScroll: true });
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
  const exports = exportDialog(inputs, { engines, recognition, triage });
  const share = shareDialog(inputs, stepper, { recognition, engines, catalog });
  const borrow = (other, step) => {
    showDebug();
    session.borrow(other, step);
    stepper.element.focus({ preventScroll: true });
  };
  const showDefine = () => {
    tabs.select("Define");
    scrollTo(tabs.bar);
  };
  const define = new DefineTab({
    inputs,
    cursor,
    stepper,
    session,
    formats,
    send: server.learn,
    panel: parts.definitionPanel,
    show: showDefine,
    onStep: stepOn,
    onShare: share.open,
    onTemplate: parts.onTemplate,
    onMistake: (isShown) => (messages.error.hidden = isShown),
  });
  const coach = new Coach(inputs, cursor, borrow);
  const learn = new LearnTab({
    send: server.learn,
    formats,
    tokenizers: catalog.tokenizers,
    onOpen: borrow,
    onLesson: (lessons, index) => coach.start(lessons, index),
    onDefinitionLesson: () => define.startLesson(),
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
  const views = { Debug: debug, Compare: compare, Define: define, Learn: learn };
  const tabs = new Tabs(views);
  openDefinitionsInTheirTab({ inputs, session, tabs, showDefine });
  session.beforeOpening(showDebug);
  tabs.bar.append(liveBar(live, stepper));
  live.watch((running) => {
    if (!running) return;
    showDebug(tabs.bar); // Stop is in that bar.
    stepper.element.focus({ preventScroll: true });
  });
  const dialogs = [hunt.element, exports.element, share.element];
  const element = h("div.workbench", {}, tabs.elements, dialogs);
  return { element, define, stepOn, shownStepper: () => views[tabs.selected].stepper };
}

/** A definition with no output opens in its editor, and so does one that is opened from there. */
function openDefinitionsInTheirTab({ inputs, session, tabs, showDefine }) {
  let wasDefining = false;
  session.beforeOpening(() => {
    wasDefining = tabs.selected === "Define";
    queueMicrotask(() => (wasDefining = false));
  });
  inputs.watch(({ format, source }, cause) => {
    if (cause === "load" && format === OWN && (wasDefining || !source)) showDefine();
  });
}
