/** A page for each format. The server makes it from the format's definition. */

import { fill, h, panel, scroller } from "../lib/dom.js";
import { formatSearchField, searchFormats } from "../page/format-search.js";
import { asker, menu, stepThrough } from "./asking.js";
import { colouredText, colourKey } from "./sample.js";
import { statesPanel } from "./states.js";

export function formatPages({ send, formats, onOpen }) {
  const page = h("div.format-page", { "data-testid": "format-page" });
  const { problem, ask } = asker(
    send,
    (data) => fill(page, facts(data, onOpen), statesPanel(data.diagram)),
  );
  const list = searchableMenu(formats, (name) => ask({ view: "format", name }));
  return { element: h("div.browser", {}, list, h("div.shown", {}, problem, page)) };
}

/** As one types, the best match is put first and opened. */
function searchableMenu(formats, onPick) {
  const list = menu("Formats", formats.map(({ name }) => [name, h("code", {}, name)]), onPick);
  const buttons = new Map(formats.map((format, i) => [format, list.children[i]]));
  list.dataset.placeholder = "No format is known for that name.";
  const search = formatSearchField("learn-format-search", "Search by model", () => {
    const found = searchFormats(formats, search.value).map((format) => buttons.get(format));
    fill(list, found);
    list.scrollTop = 0;
    if (search.value && found[0]?.ariaCurrent === "false") found[0].click();
  });
  return h("div.searchable", {}, search, list);
}

function facts({ name, summary, models, sample, work: inputs, markers, flags, traps }, onOpen) {
  const rows = (pairs) =>
    h("dl", {}, pairs.map(([term, text]) => [h("dt", {}, term), h("dd", {}, text)]));
  const flag = ([engine, text]) => [engine, text ? h("code", {}, text) : "has no parser for it"];
  const body = scroller(
    `About ${name}`,
    h("p", {}, `${summary}. Written by ${models}.`),
    colouredText(sample),
    colourKey(sample),
    h("h3", {}, "Known traps"),
    h("ul", {}, traps.map((trap) => h("li", {}, trap))),
    h("h3", {}, "Server flags"),
    rows(Object.entries(flags).map(flag)),
    h("h3", {}, "Markers that are single tokens"),
    rows(markers.map(([marker, role]) => [h("code", {}, marker), role])),
  );
  return panel("facts", name, stepThrough(name, () => onOpen(inputs)), body);
}
