/** Two tabs take seeded random actions, and no work may ever be missing from the history. */

import assert from "node:assert/strict";
import { writeRunFile } from "../../assets/js/history/run-file.js";
import { BLANK_INPUTS, differences, SETTINGS, TEXTS } from "../../assets/js/page/inputs.js";
import { writeLink } from "../../assets/js/share/link.js";
import { Browser, EXAMPLE } from "./tab.js";
import { traceOf } from "./traces.js";

const [SEEDS, ACTIONS_A_WALK] = [12, 60];
const BUNDLED = [...Object.values(EXAMPLE.work), "lesson", "replayed"];

/** Each changes the work on show, which is then kept as changed. */
const EDITS = {
  type: ({ inputs }) => inputs.choose({ source: `${inputs.value.source}.` }),
  typeTools: ({ inputs }) => inputs.choose({ tools: `${inputs.value.tools}.` }),
  typeDefinition: ({ inputs }) => inputs.choose({ definition: `${inputs.value.definition}.` }),
  pickParser: ({ inputs }, text) => inputs.choose({ engine: "vllm", tool_parser: text }),
};

/** Each replaces the work. `text` is one that has not been seen before. */
const REPLACEMENTS = {
  example: ({ session }) => session.openExample(EXAMPLE),
  lesson: ({ session }) => session.borrow({ source: "lesson" }, 1),
  link: async (tab, source) => tab.followLink(await writeLink({ source }, 1000)),
  paste: (tab, text) => tab.paste(text),
  pasteLong: (tab, text) => tab.paste(text.padEnd(21_000, text)),
  pasteTrace: (tab, text) => tab.paste(JSON.stringify({ version: 1, ...traceOf([text]) })),
  empty: (tab) => tab.paste(""),
  file: ({ session }, text) => session.openFile("source", new File([text], "output")),
  toolsFile: ({ session }, text) => session.openFile("tools", new File([text], "tools")),
  runFile: ({ session }, source) => {
    const { name, text } = writeRunFile({ inputs: { ...BLANK_INPUTS, source }, name: "" });
    return session.openFile("source", new File([text], name));
  },
  replaceDefinition: ({ inputs }, definition) => inputs.replace({ format: "own", definition }),
  openResult: ({ session }, text) => session.openResult({ chunking: `cuts:${text}` }),
  stream: (tab, text) => stream(tab, false).endStream(text, `${text} broke`),
  replay: (tab) => stream(tab, true).endStream("replayed", null),
  goBack: ({ offers }) =>
    (offers["Back to my text"] || offers["Back to the previous run"] || noop)(),
  reopen: ({ session, store }, _, pick) =>
    store.ids.length && session.reopen(pick(store.list()).id),
};

/** Each gives a tab in place of this one, which shows the same work. */
const RETURNS = {
  reload: (tab) => tab.reload(),
  killed: (tab) => tab.revive(),
  duplicate: (tab) => tab.duplicate(),
  killedMidStream: async (tab, text) => {
    stream(tab, false).keepStream(text, "Closed.");
    const revived = await tab.revive();
    assert.deepEqual([revived.inputs.value.source, revived.error], [text, "Closed."]);
    return revived;
  },
};

function noop() {}

function stream({ session }, isReplay) {
  session.beginStream({ stream: { notes: [], isReplay, fault: null } });
  return session;
}

/** What the user would miss: all that is neither blank nor there for the asking. */
function workIn({ inputs: { value } }) {
  if (!TEXTS.some((key) => value[key] && !BUNDLED.includes(value[key]))) return null;
  const isWork = (key) => value[key] !== BLANK_INPUTS[key] && !BUNDLED.includes(value[key]);
  const entries = [...TEXTS, ...SETTINGS].filter(isWork).map((key) => [key, value[key]]);
  return { fields: Object.fromEntries(entries), fault: value.stream?.fault };
}

function holds({ inputs }, { fields, fault }) {
  return Object.entries(fields).every(([key, value]) => inputs[key] === value) &&
    (!fault || inputs.stream?.fault === fault);
}

async function walk(seed, taken) {
  let state = seed;
  const pick = (choices) => choices[(state = state * 48271 % 2147483647) % choices.length];
  const browser = new Browser();
  const tabs = [await browser.open(), await browser.open()];
  const owed = new Map(); // For each piece of work, `{work, author}`.
  const path = [];
  for (let turn = 0; turn < ACTIONS_A_WALK; turn++) {
    const author = pick([0, 1]);
    const kind = pick([EDITS, REPLACEMENTS, REPLACEMENTS, REPLACEMENTS, RETURNS]);
    const name = pick(Object.keys(kind));
    const tab = tabs[author];
    path.push(`${author}:${name}`);
    taken.add(name);
    tab.cursor.moveTo(pick([0, 1, 2]));
    for (const each of [tab, tabs[1 - author]]) each.session.save();
    const [before, left, step] = [tab.inputs.value, tab.history.id, tab.cursor.index];
    // A tab's edit supersedes its own work, and never the other tab's.
    for (const [key, each] of kind === EDITS ? owed : []) {
      if (each.author === author && holds({ inputs: before }, each.work)) owed.delete(key);
    }
    const result = await kind[name](tab, `${turn} of ${turn}`, pick);
    const now = await (tabs[author] = kind === RETURNS ? result : tab).settled();
    const where = `seed ${seed}: ${path.join(" ")}`;
    if (kind === RETURNS && name !== "killedMidStream") {
      assert.deepEqual(
        [differences(before, now.inputs.value), now.cursor.index],
        [[], step],
        where,
      );
    }
    const stored = await Promise.all(now.store.ids.map((id) => now.store.maybeRead(id)));
    if (kind === REPLACEMENTS && left && now.history.id !== left) {
      assert.equal(stored.find(({ id }) => id === left).step ?? step, step, where);
    }
    const made = workIn(now);
    if (made && !owed.has(JSON.stringify(made))) {
      owed.set(JSON.stringify(made), { work: made, author });
    }
    const lost = [...owed.values()].filter(({ work }) => !stored.some((run) => holds(run, work)));
    assert.equal(lost.length, 0, where);
  }
}

Deno.test("no action of either of two tabs loses work", async () => {
  globalThis.fetch = async (_, { body }) => Response.json({ text: await body.text() });
  const taken = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) await walk(seed, taken);
  assert.deepEqual(taken, new Set(Object.keys({ ...EDITS, ...REPLACEMENTS, ...RETURNS })));
});
