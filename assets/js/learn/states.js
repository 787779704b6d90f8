/** A format's diagram, and the transitions that leave one state. */

import { fill, h, panel, scroller } from "../lib/dom.js";
import { visible } from "../lib/text.js";
import { Diagram } from "../stepper/diagram.js";

/** It opens on the state `first`, if the format has that. */
export function statesPanel(data, first = "CONTENT") {
  const leaving = h("ol.leaving");
  const options = data.states.map((state) => h("option", {}, state));
  const select = h(
    "select",
    { "aria-label": "State", onchange: () => show(select.value) },
    options,
  );
  const diagram = new Diagram(data, show);
  const row = ([, trigger, to]) => h("li", {}, h("code", {}, visible(trigger)), ` → ${to}`);

  function show(state) {
    const edges = data.edges.filter(([from]) => from === state);
    select.value = state;
    diagram.light(state, edges);
    fill(leaving, edges.map(row));
  }

  show(data.states.includes(first) ? first : data.states[0]);
  const picker = h("label.compact", {}, h("span", {}, "Leaving"), select);
  return panel(
    "states",
    "States",
    picker,
    scroller("States and transitions", diagram.element, leaving),
  );
}
