/** Choosing the engine, and which of its registered parsers run. */

import { fill, h } from "../lib/dom.js";
import { compactPicker, option, picker } from "./controls.js";
import { listEngines } from "./engine-options.js";
import { withEngine } from "./inputs.js";

export function enginePicker(inputs, engines) {
  const onchange = () => inputs.choose(engineChange(inputs.value, select.value, engines));
  const select = h("select", { "data-testid": "engine-picker", onchange });
  const show = listEngines(select, engines, { wanted: () => [inputs.value.engine] });
  inputs.watch(({ engine }) => show(engine));
  return picker("Engine", select);
}

/** Another release of the same engine keeps the parsers that the user named, if it has them. */
export function engineChange(inputs, engine, engines) {
  const isSame = engines.plainKey(inputs.engine) === engines.plainKey(engine);
  const status = engines.status(engine);
  const lacks = (key) =>
    status?.installed && ![null, "none", ...status[`${key}s`]].includes(inputs[key]);
  return isSame && !["tool_parser", "reasoning_parser"].some(lacks)
    ? { engine }
    : withEngine(engine);
}

export function parserPickers(inputs, cursor, engines) {
  return [
    parserPicker(inputs, cursor, engines, { key: "tool_parser", label: "Tool parser", extra: [] }),
    parserPicker(inputs, cursor, engines, {
      key: "reasoning_parser",
      label: "Reasoning parser",
      extra: ["none"],
    }),
  ];
}

/** Hidden for an engine that registers no parsers by name. */
function parserPicker(inputs, cursor, engines, { key, label, extra }) {
  const usual = option("", "auto");
  const onchange = () => inputs.choose({ [key]: select.value || null });
  const select = h("select", { "data-testid": key.replace("_", "-"), onchange });
  const element = compactPicker(label, select);
  let listed = null;
  const show = () => {
    const { engine, [key]: chosen } = inputs.value;
    const registered = engines.status(engine)?.[`${key}s`] ?? [];
    const names = [...new Set([...extra, ...registered, ...(chosen ? [chosen] : [])])];
    if (listed !== names.join()) fill(select, usual, names.map((name) => option(name, name)));
    listed = names.join();
    select.value = chosen ?? "";
    element.hidden = !registered.length && !chosen;
  };
  inputs.watch(show);
  engines.watch(show);
  inputs.watch((_, cause) => cause !== "typing" && (usual.textContent = "auto"));
  cursor.watchRun(({ trace }) => {
    const decided = !inputs.value[key] && engines.made(inputs.value.engine, trace);
    usual.textContent = decided ? `auto: ${trace.engine[key] ?? "none"}` : "auto";
  });
  return element;
}
