/** The small controls that the toolbar and the options are made of. */

import { h } from "../lib/dom.js";

export function option(value, label) {
  return h("option", { value }, label);
}

/** A toolbar control with its label inside the same border. */
export function picker(label, control) {
  control.setAttribute("aria-label", label);
  return h("label.picker", {}, h("span", {}, label), control);
}

/** A row of radio buttons for one key of the inputs. `choices` are `[value, label]` pairs. */
export function segmented(inputs, key, label, choices) {
  const radio = ([value, text]) => {
    const input = h("input", {
      type: "radio",
      name: key,
      onchange: () => inputs.choose({ [key]: value }),
    });
    inputs.watch((current) => (input.checked = current[key] === value));
    return h("label", {}, input, h("span", {}, text));
  };
  const group = h("div.segmented", { role: "radiogroup", "aria-label": label }, choices.map(radio));
  return h("div.option", {}, h("span", {}, label), group);
}

/** A picker for a bar that is lower than the header. */
export function compactPicker(label, control) {
  control.setAttribute("aria-label", label);
  return h("label.compact", {}, h("span", {}, label), control);
}

/** Radio buttons that the inputs do not hold. The first of the `[value, label]` pairs is checked. */
export function switcher(label, choices, onPick) {
  const radio = ([value, text], i) => {
    const attributes = { type: "radio", name: label, checked: i === 0 };
    const input = h("input", { ...attributes, onchange: () => onPick(value) });
    return h("label", {}, input, h("span", {}, text));
  };
  return h("div.segmented", { role: "radiogroup", "aria-label": label }, choices.map(radio));
}
