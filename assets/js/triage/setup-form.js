/** The reporter's set-up as it was read, each part with its place and open to correction. */

import { h } from "../lib/dom.js";
import { option } from "../page/controls.js";
import { correcting, correctionsIn } from "../page/report.js";
import { redrawn } from "./redraw.js";

const LABELS = {
  engine: "Engine",
  version: "Version",
  model: "Model",
  tool_parser: "Tool parser",
  reasoning_parser: "Reasoning parser",
};
const UNSTATED = "not stated";

export function setupForm(triage, { inputs, engines, place, toolsArea }) {
  const corrected = () => {
    const { engine = "", ...others } = correctionsIn(inputs.value);
    const [name, version] = engine.split(/@(.*)/);
    return { ...others, engine: name, version };
  };
  const correct = (key, value) => {
    const patch = patchFor(key, value.trim(), controls.engine.value, stated.engine);
    inputs.choose(correcting(inputs.value, patch));
  };
  const control = (key) => {
    const named = { "aria-label": `The reporter's ${LABELS[key].toLowerCase()}` };
    const attributes = {
      ...named,
      "data-testid": `triage-${key.replace("_", "-")}`,
      onchange: ({ target }) => correct(key, target.value),
    };
    if (key === "engine") return h("select", attributes, engineOptions(engines));
    const plain = { type: "text", spellcheck: "false", autocapitalize: "off" };
    return h("input", { ...attributes, ...plain, placeholder: UNSTATED, list: `triage-${key}s` });
  };
  const controls = Object.fromEntries(Object.keys(LABELS).map((key) => [key, control(key)]));
  const where = (key, name, isCorrected, undo) =>
    redrawn(
      h("span.where"),
      triage,
      ({ answer }) => isCorrected() || answer?.found.find(({ what }) => what === key),
      (found) => (found === true ? undoButton(name, undo) : place({ ...found, name })),
    );
  const row = ([key, label]) => {
    const isCorrected = () =>
      Boolean(corrected()[key]) && (key !== "engine" || corrected().engine !== stated.engine);
    const undo = () => {
      controls[key].focus(); // The button is about to go.
      correct(key, "");
    };
    return [h("span.muted", {}, label), controls[key], where(key, label, isCorrected, undo)];
  };

  const stated = {}; // The last `source`, and the `engine` that it names.
  const filled = {}; // So that a reply which changes nothing leaves what is being typed.
  triage.watch(() => {
    const { answer, asked } = triage;
    if (answer) stated.engine = answer.found.find(({ what }) => what === "engine")?.value;
    for (const [key, field] of Object.entries(controls)) {
      const known = answer ? answer.setup[key] : stated.source === asked?.source && field.value;
      const value = corrected()[key] || known || "";
      if (filled[key] !== value || document.activeElement !== field) field.value = value;
      filled[key] = value;
    }
    stated.source = asked?.source;
    controls.version.disabled = !controls.engine.value;
  });
  const tools = redrawn(
    h("span.tool-names", { "data-testid": "triage-tools" }),
    triage,
    ({ answer }) => answer && (answer.tools ?? []),
    (found) => {
      const names = found.map((tool) => tool.function?.name ?? tool.name).join(", ");
      const onclick = () => {
        if (!inputs.value.tools && names) inputs.choose({ tools: JSON.stringify(found, null, 2) });
        toolsArea.focus();
      };
      const edit = { type: "button", "aria-label": "Edit the tools", onclick };
      return [
        h(names ? "span" : "span.muted", {}, names || UNSTATED),
        h("button.action", edit, "Edit"),
      ];
    },
  );
  return h(
    "div.triage-setup",
    { role: "group", "aria-label": "The reporter's set-up" },
    Object.entries(LABELS).map(row),
    h("span.muted", {}, "Tools"),
    tools,
    where(
      "request",
      "Tools",
      () => Boolean(triage.asked?.tools),
      () => inputs.replace({ tools: "" }),
    ),
    ["tool_parser", "reasoning_parser"].map((key) => parserNames(key, triage, engines)),
  );
}

/** Versions and parsers' names belong to one engine, so they go with it. */
function patchFor(key, value, engine, stated) {
  const unlessStated = (name) => (name === stated ? "" : name);
  if (key === "engine") {
    return { engine: unlessStated(value), tool_parser: "", reasoning_parser: "" };
  }
  if (key !== "version") return { [key]: value };
  return { engine: value ? `${engine}@${value.replace(/^v(?=\d)/, "")}` : unlessStated(engine) };
}

function engineOptions(engines) {
  const real = engines.keys.filter((key) =>
    key !== engines.reference && key === engines.plainKey(key)
  );
  return [option("", UNSTATED), real.map((key) => option(key, engines.title(key)))];
}

function undoButton(name, onclick) {
  return h("button.action", { type: "button", "aria-label": `Undo: ${name}`, onclick }, "undo");
}

function parserNames(key, triage, engines) {
  const names = ({ answer }) => engines.status(answer?.setup.engine ?? "")?.[`${key}s`];
  const list = h("datalist", { id: `triage-${key}s` });
  return redrawn(list, triage, names, (all) => all.map((name) => option(name, name)));
}
