/** Every format, under a search field. Enter takes the first match; the arrows walk the list. */

import { fill, h } from "../lib/dom.js";
import { formatSearchField, searchFormats } from "./format-search.js";
import { AUTO, OWN } from "./inputs.js";

const AUTO_ENTRY = { name: AUTO, aliases: [], models: "Detect the format from the text" };
const OWN_ENTRY = {
  name: OWN,
  label: "your own",
  aliases: [],
  models: "The format that you defined",
};

export function formatList(inputs, formats, { onPick, onExample }) {
  const hint = "Search by model, format, or vLLM or SGLang parser";
  const search = formatSearchField("format-search", hint, show);
  search.autofocus = true;
  const list = h("ul.format-list", {
    "data-testid": "format-list",
    "data-placeholder": "No format is known for that name. Try auto, or define your own below.",
  });
  const element = h("div.format-finder", { onkeydown }, search, list);

  function show() {
    const entries = [AUTO_ENTRY, ...(inputs.value.definition ? [OWN_ENTRY] : []), ...formats];
    fill(list, searchFormats(entries, search.value).map(row));
    list.scrollTop = 0;
  }

  function row({ name, label, aliases, models, summary }) {
    const choice = h(
      "button.choice",
      {
        type: "button",
        value: name,
        "aria-current": name === inputs.value.format && "true",
        onclick: () => onPick(name),
      },
      h("span", {}, h("code", {}, label ?? name), " ", models),
      summary && h("span.muted", {}, summary, aliases.length > 0 && `. Also ${aliases.join(", ")}`),
    );
    const attributes = {
      type: "button",
      "aria-label": `Open an example of ${name}`,
      onclick: () => onExample(name),
    };
    return h("li", {}, choice, summary && h("button.action", attributes, "example"));
  }

  function onkeydown(event) {
    const stops = [search, ...list.querySelectorAll(".choice")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) stops[stops.indexOf(event.target) + move]?.focus();
    else if (event.key === "Enter" && event.target === search) stops[1]?.click();
    else return;
    event.preventDefault();
  }

  function reset() {
    search.value = "";
    show();
  }

  return { element, reset };
}
