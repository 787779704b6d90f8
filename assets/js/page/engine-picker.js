/** Choosing the engine, and which of its registered parsers run. */

import { fill, h } from "../lib/dom.js";
import { compactPicker, option, picker } from "./controls.js";
import { withEngine } from "./work.js";

export function enginePicker(work, engines) {
  const options = engines.names.map((name) => option(name, engines.label(name)));
  const onchange = () => work.choose(withEngine(select.value));
  const select = h("select", { "data-testid": "engine-picker", onchange }, options);
  work.watch(({ engine }) => (select.value = engine));
  engines.watch(() => options.forEach((each) => (each.textContent = engines.label(each.value))));
  return picker("Engine", select);
}

export function parserPickers(work, cursor, engines) {
  return [
    parserPicker(work, cursor, engines, { key: "tool_parser", label: "Tool parser", extra: [] }),
    parserPicker(work, cursor, engines, {
      key: "reasoning_parser",
      label: "Reasoning parser",
      extra: ["none"],
    }),
  ];
}

/** Hidden for an engine that registers no parsers by name. */
function parserPicker(work, cursor, engines, { key, label, extra }) {
  const usual = option("", "auto");
  const onchange = () => work.choose({ [key]: select.value || null });
  const select = h("select", { "data-testid": key.replace("_", "-"), onchange });
  const element = compactPicker(label, select);
  let listed = null;
  const show = () => {
    const { engine, [key]: chosen } = work.value;
    const registered = engines.status(engine)?.[`${key}s`] ?? [];
    const names = [...new Set([...extra, ...registered, ...(chosen ? [chosen] : [])])];
    if (listed !== names.join()) fill(select, usual, names.map((name) => option(name, name)));
    listed = names.join();
    select.value = chosen ?? "";
    element.hidden = !registered.length && !chosen;
  };
  work.watch(show);
  engines.watch(show);
  work.watch((_, cause) => cause !== "typing" && (usual.textContent = "auto"));
  cursor.watchRun(({ trace }) => {
    const decided = !work.value[key] && trace.engine.name === work.value.engine;
    usual.textContent = decided ? `auto: ${trace.engine[key] ?? "none"}` : "auto";
  });
  return element;
}
