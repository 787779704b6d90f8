import { h } from "../lib/dom.js";
import { option, picker } from "./controls.js";

/** The example that `inputs` still hold, however it is now being cut or parsed. */
export function exampleIn(inputs, examples) {
  const matches = examples.filter((example) => example.work.source === inputs.source);
  return matches.find((example) => example.format === inputs.format) ?? matches[0];
}

export function examplePicker(inputs, examples, onPick) {
  const label = ({ kind, title }) => (kind === "sound" ? title : `${title} (${kind})`);
  const sorted = examples.toSorted((a, b) => a.format.localeCompare(b.format, "en"));
  const groups = [...Map.groupBy(sorted, (example) => example.format)].map((
    [format, members],
  ) =>
    h("optgroup", { label: format }, members.map((example) => option(example.id, label(example))))
  );
  const prompt = h("option", { value: "", disabled: true }, "choose one…");
  const onchange = () => onPick(examples.find(({ id }) => id === select.value));
  const select = h("select", { "data-testid": "examples", onchange }, prompt, groups);
  inputs.watch((value) => (select.value = exampleIn(value, examples)?.id ?? ""));
  return picker("Example", select);
}
