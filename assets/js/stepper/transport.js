/** The controls that move the cursor: step, play, scrub and run to an event. */

import { fill, h } from "../lib/dom.js";
import { icon, iconButton } from "../lib/icons.js";

const STOPS = {
  state: "state change",
  delta: "delta",
  finding: "finding",
  log: "log line",
  call: "call",
  busy: "step that is not idle",
};

export function transport(cursor, player) {
  const runTo = ["state", "delta", "finding"].map((kind) => stopButtons(cursor, kind));
  return h(
    "div.transport",
    {},
    slider(cursor),
    stepButtons(cursor),
    playButtons(player),
    counter(cursor),
    h(
      "div.run-to",
      { role: "group", "aria-label": "Run to" },
      h("span.muted", {}, "Run to"),
      runTo,
    ),
  );
}

/** `aria-disabled` rather than `disabled`, which would drop the focus and with it the keys. */
function moveButton(cursor, { name, label, move, possible }) {
  const button = iconButton(name, label, move);
  cursor.watch((step, run) => button.setAttribute("aria-disabled", !possible(step, run)));
  return button;
}

function stepButtons(cursor) {
  const notFirst = (step) => step.index > 0;
  const notLast = (step, run) => step.index < run.last;
  const buttons = [
    { name: "first", label: "First step", move: () => cursor.moveTo(0), possible: notFirst },
    { name: "back", label: "Previous step", move: () => cursor.moveBy(-1), possible: notFirst },
    { name: "forward", label: "Next step", move: () => cursor.moveBy(1), possible: notLast },
    { name: "last", label: "Last step", move: () => cursor.moveTo(Infinity), possible: notLast },
  ];
  return h("div.joined", {}, buttons.map((button) => moveButton(cursor, button)));
}

export function stopButtons(cursor, kind, shown = kind) {
  const button = (name, word, direction) =>
    moveButton(cursor, {
      name,
      label: `${word} ${STOPS[kind]}`,
      move: () => cursor.runTo(kind, direction),
      possible: (step, run) => run.nextStop(kind, step.index, direction) !== undefined,
    });
  return h(
    "div.stop",
    {},
    button("back", "Previous", -1),
    h("span", {}, shown),
    button("forward", "Next", 1),
  );
}

function playButtons(player) {
  const play = h("button.btn.play", { type: "button", onclick: () => player.toggle() });
  const speed = h("button.btn.speed", {
    type: "button",
    title: "Playing speed",
    onclick: () => player.nextSpeed(),
  });
  player.onChange = () => {
    play.ariaLabel = player.playing ? "Pause" : "Play";
    fill(play, icon(play.ariaLabel.toLowerCase()), play.ariaLabel);
    fill(speed, `${player.speed}×`);
  };
  player.onChange();
  return h("div.joined", {}, play, speed);
}

function slider(cursor) {
  const oninput = () => cursor.moveTo(input.valueAsNumber - 1);
  const input = h("input.scrubber", {
    type: "range",
    min: 1,
    max: 1,
    "aria-label": "Step",
    oninput,
  });
  cursor.watchRun((run) => (input.max = run.steps.length));
  cursor.watch((step, run) => {
    input.value = step.index + 1;
    input.style.setProperty("--progress", `${(100 * step.index) / Math.max(1, run.last)}%`);
  });
  return input;
}

function counter(cursor) {
  const index = h("b", { "data-testid": "step-index" });
  const count = h("span", { "data-testid": "step-count" });
  cursor.watch((step) => fill(index, `${step.index + 1}`));
  cursor.watchRun((run) => {
    count.textContent = run.steps.length;
    index.style.minWidth = `${count.textContent.length}ch`;
  });
  return h("div.counter", {}, "step ", index, " of ", count);
}
