/** Stored audits, as a table of formats by engine. A cell lists its causes of failure. */

import { fill, h, panel, scroller } from "../lib/dom.js";
import { asker, stepThrough } from "./asking.js";
import { costOf, howToGet, usualCost } from "./scoreboard-plugins.js";

export function scoreboard({ send, formats, onOpen }) {
  const detail = h("div.shown", { "data-testid": "scoreboard-cell" });
  let chosen = null;
  const cells = asker(
    send,
    ({ groups }) => chosen && show(cellPanel(chosen, groups, onOpen)),
  );
  const show = (part) => {
    fill(detail, cells.problem, part);
    if (chosen) detail.scrollIntoView({ block: "nearest" });
  };
  const index = asker(send, ({ columns }) => {
    const choose = (next) => {
      if (chosen) chosen.button.ariaCurrent = false;
      chosen = next;
      if (chosen) chosen.button.ariaCurrent = true;
    };
    const onPick = (column, format, button) => {
      const back = () => {
        choose(null);
        show(method(columns));
        button.focus();
      };
      choose({ column, format, button, back });
      cells.ask({ view: "scoreboard_cell", name: `${column.engine}/${format}` });
    };
    const board = scroller("Scores", table(columns, formats, onPick));
    fill(element, panel("scores", "Generated cases that each engine passes", null, board), detail);
    show(method(columns));
  });
  const element = h("div.scoreboard", { "data-testid": "scoreboard" }, index.problem);
  index.ask({ view: "scoreboard" });
  return { element };
}

function table(columns, formats, onPick) {
  const head = (column) => {
    const below = [column.version, usualCost(column)].filter(Boolean);
    return h("th", { scope: "col" }, column.title, below.map((text) => h("span.muted", {}, text)));
  };
  const row = ({ name }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("code", {}, name)),
      columns.map((column) =>
        h("td", { "data-engine": column.title }, score(column, name, onPick))
      ),
    );
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Format"), columns.map(head))),
    h("tbody", {}, formats.map(row)),
  );
}

function score(column, format, onPick) {
  const cell = column.cells[format];
  if (!cell) {
    const lack = column.plugin_for ? "cannot serve" : "no parser";
    return h("span.muted", {}, column.reads.includes(format) ? "not recorded" : lack);
  }
  const { passed, failed, unchecked } = cell;
  const text = passed + failed ? `${passed}/${passed + failed + unchecked}` : "unchecked";
  const isClean = !failed && !unchecked;
  if (isClean && !column.plugin_for) return h("span.score", { "data-tone": "content" }, text);
  return h("button.score", {
    type: "button",
    "data-tone": isClean ? "content" : !failed ? "marker" : failed > passed ? "dropped" : "held",
    "aria-label": `${format} on ${column.title}: ${text}`,
    onclick: (event) => onPick(column, format, event.currentTarget),
  }, text);
}

/** The version is the engine's, so it comes before "+ plugin". */
function release({ title, version }) {
  return title.replace(/ \+|$/, (rest) => ` ${version}${rest}`);
}

function method(columns) {
  const recording = ({ cases, seed, date, ...column }) =>
    h("li", {}, h("b", {}, release(column)), `: ${cases} cases, seed ${seed}, on ${date}`);
  const body = scroller(
    "About the scores",
    h("p.lead", {}, "Choose an amber or red score to see its causes and step through each."),
    [
      "Each format gets well-formed turns with awkward values, several calls, text around calls " +
      "and reasoning. They are streamed a character, a token or several tokens at a time, and " +
      "never cut inside a single-token marker.",
      "A case fails only on a finding that is the parser's fault, and a run with no verdict is " +
      "unchecked. Red means that most cases fail, and grey that none fails but some are " +
      "unchecked. The cases are chosen to be hard, so a score " +
      "is not a rate of failure in use, and one fault can fail many cases.",
      "The built-in parser decides which turns are well-formed, so its own column shows only " +
      "that chunking does not change its result.",
      "A plugin's column is that parser inside the server's own serving code, with no GPU. " +
      "Choose any of its scores to see how to get it. Where the server reads a model only with " +
      "code of its own, the plugin cannot serve it.",
      "A time is the CPU that the server spends on a chunk of four characters, its response " +
      "included, in a call with 1 KB of code. It is the median over the formats that both the " +
      "stock parser and the plugin read. A parser that holds arguments back until they are whole " +
      "costs less there, since its server has nothing to send.",
    ].map((text) => h("p", {}, text)),
    h("ul", {}, columns.map(recording)),
    h("p", {}, "To run it on your own engine, use ", h("code", {}, "chunkscope audit"), "."),
  );
  return panel("method", "Method", null, body);
}

function cellPanel({ column, format, back }, groups, onOpen) {
  const { passed, failed, unchecked, reason } = column.cells[format];
  const item = ({ cause, count, message, trace }) => {
    const finding = trace.findings.find((each) => each.message === message);
    const open = () => onOpen({ source: JSON.stringify(trace) }, finding?.step);
    const title = h("h3", {}, `${count} ${count === 1 ? "case" : "cases"}: ${cause}`);
    return h(
      "li",
      {},
      h("div.group-bar", {}, title, stepThrough(cause, open)),
      h("pre.sample", {}, trace.text),
      h("p", {}, message),
    );
  };
  const body = scroller(
    "Causes",
    h("p", {}, `On ${release(column)}, ${passed} passed and ${failed} failed.`),
    unchecked > 0 && h("p", {}, `${unchecked} could not be checked. ${reason}`),
    costOf(column, format),
    column.plugin_for && howToGet(column, format),
    groups.length > 0 && h("ol", {}, groups.map(item)),
  );
  const toMethod = h("button.btn", { type: "button", onclick: back }, "Method");
  return panel("causes", format, toMethod, body);
}
