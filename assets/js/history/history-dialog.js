/** The list of recent runs, and the header's button for it, which is there once it has any. */

import { dialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { download } from "../lib/export.js";
import { iconButton } from "../lib/icons.js";
import { counted } from "../lib/text.js";
import { maybeRedacted, REDACTED, UNCHECKED } from "../share/redaction.js";
import { writeRunFile } from "./run-file.js";
import { runRow } from "./run-row.js";

const GONE = "This browser no longer has the text of that run.";

export function historyDialog(history, session, engines) {
  const { store } = history;
  const list = h("ol.run-list", { "data-testid": "runs", "data-placeholder": "No runs yet." });
  const status = h("p.muted", { role: "status" });
  const sweep = h(
    "button.btn",
    { type: "button", onclick: () => remove(store.list().filter(isPassing)) },
    "Delete all but pinned and named",
  );
  const element = dialog("history", "History", list, h("div.sheet-foot", {}, status, sweep));
  const button = iconButton("history", "History", open);
  button.ariaHasPopup = "dialog";
  const isPassing = ({ id, name, pinned }) => !name && !pinned && id !== history.id;
  const actions = {
    open: async ({ id }) => await session.reopen(id) || fill(status, GONE),
    // The list is not drawn again, since that would swallow the click that ended the naming.
    rename: ({ id }, name) => store.describe(id, { name }),
    pin: ({ id, pinned }) => {
      store.describe(id, { pinned: !pinned });
      draw();
      list.querySelector(`[data-run="${CSS.escape(id)}"] .pin`)?.focus();
    },
    download: async ({ id }) => {
      const entry = await store.maybeRead(id);
      if (!entry) return fill(status, GONE);
      const safe = await maybeSafe(entry);
      if (!safe) return fill(status, `${UNCHECKED} Nothing was downloaded.`);
      const { name, text } = writeRunFile({ ...entry, inputs: safe.inputs });
      download(name, text);
      if (safe.isRedacted) fill(status, REDACTED);
    },
    delete: (entry) => remove([entry]),
  };
  const showButton = () => (button.hidden = !store.ids.length);
  store.watch(showButton);
  showButton();

  function draw() {
    const entries = store.list();
    const row = (entry) => runRow(entry, { isOpen: entry.id === history.id, engines, actions });
    fill(list, entries.map(row));
    sweep.hidden = !entries.some(isPassing);
  }

  async function remove(entries) {
    const read = await Promise.all(entries.map(({ id }) => store.maybeRead(id)));
    for (const { id } of entries) session.delete(id);
    const onclick = () => {
      for (const entry of read.filter(Boolean)) store.restore(entry);
      fill(status, "Restored.");
      draw();
      list.querySelector("button")?.focus();
    };
    const undo = h("button.action", { type: "button", onclick }, "Undo");
    fill(status, `Deleted ${counted(entries.length, "run")}.`, undo);
    draw();
    undo.focus();
  }

  function open() {
    session.save();
    fill(status, "Kept in this browser only, until you delete them.");
    draw();
    element.showModal();
  }

  return { element, button, open };
}

/** A run that is known to be no report can be saved even while the server is away. */
async function maybeSafe({ inputs, outcome }) {
  if (inputs.saved || inputs.stream) return { inputs };
  const isPlain = outcome && !outcome.refused && !inputs.report && !inputs.raw;
  return await maybeRedacted(inputs) ?? (isPlain ? { inputs } : null);
}
