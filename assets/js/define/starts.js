/** What the two places that start a definition share. */

import { h } from "../lib/dom.js";
import { option } from "../page/controls.js";

export const EMPTY = "{\n  \n}\n";

/** A list of the formats. `suggest(trace)` picks the one on show, and `dialect()` starts from it. */
export function basePicker(formats, testId) {
  const names = formats.map(({ name }) => name).sort();
  const element = h(
    "select.entry",
    { "aria-label": "Base format", "data-testid": testId },
    names.map((name) => option(name, name)),
  );
  element.value = formats[0].name;
  let shown = null;
  const suggest = (trace) => {
    shown = trace;
    const known = trace?.custom_format?.extends ?? trace?.format;
    if (names.includes(known)) element.value = known;
  };
  const dialect = () => {
    const opened = shown?.format === element.value ? shown.starts_in_reasoning : null;
    return dialectOf(formats.find(({ name }) => name === element.value), opened);
  };
  return { element, suggest, dialect };
}

/** A dialect that changes nothing yet, and lists the markers that it could rename. */
function dialectOf({ name, markers }, startsInReasoning) {
  const definition = {
    version: 2,
    name: `my_${name}`,
    extends: name,
    rename: Object.fromEntries(markers.map((marker) => [marker, marker])),
    starts_in_reasoning: startsInReasoning ?? undefined,
  };
  return JSON.stringify(definition, null, 2);
}
