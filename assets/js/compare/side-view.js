/** One run of a comparison: the stepper's own panels, in a column. */

import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { Cursor } from "../model/cursor.js";
import { chunkingInWords } from "../page/chunking-words.js";
import { clientPanel } from "../stepper/client-panel.js";
import { deltaPanel } from "../stepper/delta-panel.js";
import { statePanel } from "../stepper/state-panel.js";
import { Tape } from "../stepper/tape.js";
import { withheldPanel } from "../stepper/withheld-panel.js";

/** `onOpen` gets the step that the user wants to see in the stepper. */
export function sideView(side, onOpen) {
  const cursor = new Cursor();
  const summary = h("span", { "data-testid": "summary" });
  const onclick = () => onOpen(cursor.index);
  const open = h(
    "button.action",
    { type: "button", "data-testid": "open", onclick },
    "Open in Debug",
  );
  const tape = new Tape(cursor, { footer: h("div.side-foot", {}, summary, open) });
  const title = tape.element.querySelector("h2");
  cursor.watch((step, { trace, steps, findings }) => {
    const { name, version, plugin } = trace.engine;
    fill(title, `${name} ${version}`, plugin && ` with ${plugin}`);
    const cut = chunkingInWords(trace.chunking);
    fill(
      summary,
      `${trace.format} · cut ${cut} · step ${step.index + 1} of ${steps.length} · `,
      h(findings.length ? "b" : "span", {}, counted(findings.length, "finding")),
    );
  });
  const element = h(
    "div.side",
    { role: "group", "aria-label": `The ${side} run` },
    tape.element,
    statePanel(cursor),
    withheldPanel(cursor),
    deltaPanel(cursor),
    clientPanel(cursor),
  );
  for (const panel of element.children) panel.ariaLabel += `, ${side}`;
  // The plain names belong to the Debug stepper.
  for (const part of element.querySelectorAll("[data-testid]")) {
    part.dataset.testid = `${side}-${part.dataset.testid}`;
  }
  return { element, cursor };
}
