/** Starting a format of the user's own, from a registered one whose markers are to be renamed. */

import { h } from "../lib/dom.js";
import { option } from "./controls.js";
import { OWN } from "./inputs.js";

/** `onStart` gets the change to the inputs. */
export function ownFormatStarter(inputs, formats, onStart) {
  const base = h(
    "select.entry",
    { "aria-label": "Base format", "data-testid": "own-base" },
    formats.map(({ name }) => option(name, name)),
  );
  let shown = null;
  const onclick = () => {
    const opened = shown?.format === base.value ? shown.starts_in_reasoning : null;
    onStart({ format: OWN, definition: template(formats[base.selectedIndex], opened) });
  };
  const start = h("button.btn", { type: "button", onclick });
  const element = h(
    "div.sheet-foot",
    {},
    h("b", {}, "Your own format"),
    h("span", {}, "Model not listed? Rename the markers of"),
    base,
    start,
  );
  const suggest = (trace) => {
    shown = trace;
    const known = trace?.custom_format?.extends ?? trace?.format;
    if (formats.some(({ name }) => name === known)) base.value = known;
    start.textContent = inputs.value.definition ? "Replace my definition" : "Define it";
  };
  return { element, suggest };
}

/** A dialect that changes nothing yet, and lists the markers that it could rename. */
function template({ name, markers }, startsInReasoning) {
  const definition = {
    version: 2,
    name: `my_${name}`,
    extends: name,
    rename: Object.fromEntries(markers.map((marker) => [marker, marker])),
    starts_in_reasoning: startsInReasoning ?? undefined,
  };
  return JSON.stringify(definition, null, 1);
}
