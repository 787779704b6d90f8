/** What a bisection found: a strip of releases, what the client gets from them, and the diffs. */

import { h } from "../lib/dom.js";

const MOST_SHOWN = 300;
const SIGNS = { missing: "–", unchecked: "?", pending: "·" };
const WORDS = { missing: "parser missing", unchecked: "unchecked", pending: "not run yet" };
/** Wrong results take turns, so that neighbours that are wrong in different ways differ. */
const WRONG_TONES = ["dropped", "held", "name", "reasoning"];
const DIFF_KINDS = { "+": "added", "-": "removed", "@": "hunk" };

/** `onOpen` gets the version to step through. */
export function bisectReport(report, onOpen) {
  const wrong = report.results.filter(({ verdict }) => ["faulty", "failed"].includes(verdict));
  const look = ({ result, status }) => {
    const found = report.results[result];
    if (!found) return { sign: SIGNS[status], tone: "marker", words: WORDS[status] };
    const tone = wrong.includes(found)
      ? WRONG_TONES[wrong.indexOf(found) % WRONG_TONES.length]
      : (found.verdict === "sound" ? "content" : "argument");
    return { sign: String.fromCharCode(65 + result % 26), tone, words: found.verdict, found };
  };
  const cell = (release) => {
    const { sign, tone, words } = look(release);
    const said = `${release.assumed ? "assumed " : ""}${words}`;
    const state = release.version in report.running ? "running" : release.assumed && "assumed";
    return h(
      "li",
      {},
      h(
        "button.release",
        {
          type: "button",
          title: release.reason ?? `${said}: step through it`,
          "aria-label": `${sign} ${release.version}, ${said}`,
          "data-tone": tone,
          "data-state": state || release.status,
          onclick: () => onOpen(release.version),
        },
        h("b", {}, sign),
        " ",
        release.version,
      ),
    );
  };
  const changeBefore = ([{ version }]) =>
    report.changes.find(({ after }) => after.version === version);
  return [
    report.summary && h("p.bisect-summary", { "data-testid": "bisect-summary" }, report.summary),
    h("ol.release-strip", { "aria-label": "Releases, oldest first" }, report.releases.map(cell)),
    h("p.muted", {}, "A filled release was run. One with a dashed outline is assumed."),
    spellsOf(report.releases).map((spell) => [
      report.summary && changeBefore(spell) && changeView(changeBefore(spell), report.done),
      spellView(spell, look(spell[0]), onOpen),
    ]),
  ];
}

/** Runs of neighbours with the same result. */
function spellsOf(releases) {
  const spells = [];
  for (const release of releases) {
    const last = spells.at(-1)?.[0];
    if (last?.status === release.status && last.result === release.result) {
      spells.at(-1).push(release);
    } else spells.push([release]);
  }
  return spells.filter(([{ status }]) => status !== "pending");
}

function spellView(spell, { sign, tone, words, found }, onOpen) {
  const [first, last] = [spell[0], spell.at(-1)];
  const span = first === last ? first.version : `${first.version} to ${last.version}`;
  const onclick = () => onOpen(last.version);
  return h(
    "section.panel.spell",
    { "data-testid": "bisect-spell" },
    h("h2", {}, span),
    h("span.badge", { "data-tone": tone }, `${sign} · ${words}`),
    h("div", {}, h("p", {}, found?.summary ?? last.reason), found && messageView(found.message)),
    found && h("button.btn", { type: "button", onclick }, `Step through ${last.version}`),
  );
}

function messageView({ reasoning, content, tool_calls, finish_reason }) {
  const rows = [
    ["reasoning", reasoning && JSON.stringify(reasoning)],
    ["content", content && JSON.stringify(content)],
    ...tool_calls.map((call) => ["call", `${call.name} ${call.arguments || "(no arguments)"}`]),
    ["finish", finish_reason ?? "none"],
  ].filter(([, text]) => text);
  const short = (text) => text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)}…` : text;
  return h("dl", {}, rows.map(([name, text]) => [h("dt", {}, name), h("dd", {}, short(text))]));
}

function changeView({ before, after, diff, diff_is_whole }, isDone) {
  const title = `What changed from ${before.version} to ${after.version}`;
  const lacking = isDone ? "The engine's source cannot be seen from here." : "Comparing…";
  const line = (text) => h("span", { "data-kind": DIFF_KINDS[text[0]] }, `${text}\n`);
  // The file of the wrong step comes first, and mostly holds the change that matters.
  const file = (each, index) => {
    const name = [...new Set([each.before, each.after])].filter(Boolean).join(" → ");
    const attributes = { tabindex: 0, role: "group", "aria-label": name };
    const code = h("pre", attributes, h("code", {}, each.lines.map(line)));
    return h("details.file", { open: index === 0 }, h("summary", {}, name), code);
  };
  return h(
    "details.change",
    { "data-testid": "bisect-change", open: Boolean(diff) && after.verdict === "sound" },
    h("summary", {}, title),
    diff?.length
      ? diff.map(file)
      : h("p.muted", {}, diff ? "No line that ran has changed." : lacking),
    diff_is_whole === false && h("p.muted", {}, "The rest is left out."),
  );
}
