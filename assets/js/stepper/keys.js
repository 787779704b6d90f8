/** The keyboard: one table drives both the handler and the list shown to the user. */

import { h } from "../lib/dom.js";

const STRIDE = 10;

const SHORTCUTS = [
  {
    shown: ["←", "→"],
    does: "Previous or next step",
    keys: both("ArrowLeft", "ArrowRight", stepBy(1)),
  },
  { shown: [",", "."], does: "The same", keys: both(",", ".", stepBy(1)) },
  {
    shown: ["PgUp", "PgDn"],
    does: `${STRIDE} steps`,
    keys: both("PageUp", "PageDown", stepBy(STRIDE)),
  },
  {
    shown: ["Home", "End"],
    does: "First or last step",
    keys: both("Home", "End", stepBy(Infinity)),
  },
  { shown: ["Space"], does: "Play or pause", keys: { " ": ({ player }) => player.toggle() } },
  {
    shown: ["S"],
    does: "Next state change; with Shift, previous",
    keys: both("S", "s", runTo("state")),
  },
  { shown: ["D"], does: "Next delta; with Shift, previous", keys: both("D", "d", runTo("delta")) },
  {
    shown: ["F"],
    does: "Next finding; with Shift, previous",
    keys: both("F", "f", runTo("finding")),
  },
  { shown: ["C"], does: "Next call; with Shift, previous", keys: both("C", "c", runTo("call")) },
  {
    shown: ["N"],
    does: "Skip steps that only pass text through; with Shift, backwards",
    keys: both("N", "n", runTo("busy")),
  },
  {
    shown: ["/"],
    does: "Find text; then Enter for the next match, with Shift the previous",
    keys: { "/": ({ search }) => search?.open() },
  },
  {
    shown: ["G"],
    does: "Go to a step or an offset",
    keys: { g: ({ search }) => search?.openGoTo() },
  },
];

const ACTIONS = new Map(SHORTCUTS.flatMap(({ keys }) => Object.entries(keys)));

function both(backKey, forwardKey, move) {
  return {
    [backKey]: ({ cursor }) => move(cursor, -1),
    [forwardKey]: ({ cursor }) => move(cursor, 1),
  };
}

function stepBy(stride) {
  return (cursor, direction) => cursor.moveBy(direction * stride);
}

function runTo(kind) {
  return (cursor, direction) => cursor.runTo(kind, direction);
}

/** Act on a key press, unless it belongs to the browser or to the focused control. */
export function handleKey(event, controls) {
  const action = ACTIONS.get(event.key);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input[type=text]")) return;
  if (event.key === " " && event.target.closest("button")) return;
  if (event.target.closest("select") && !/^Arrow(Left|Right)$/.test(event.key)) return;
  event.preventDefault();
  const focused = document.activeElement;
  action(controls);
  // A step redraws the panels. If that took the focused element away, the keys must keep working.
  if (!focused.isConnected) controls.element.focus({ preventScroll: true });
}

export function shortcutList() {
  const row = (
    { shown, does },
  ) => [h("dt", {}, shown.map((key) => h("kbd", {}, key))), h("dd", {}, does)];
  return h("dl.shortcuts", {}, SHORTCUTS.map(row));
}
