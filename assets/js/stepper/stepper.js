/** The stepper: every view of one trace around one cursor. It knows nothing of Gradio or a server. */

import { h } from "../lib/dom.js";
import { Cursor } from "../model/cursor.js";
import { clientPanel } from "./client-panel.js";
import { deltaPanel } from "./delta-panel.js";
import { findingsPanel } from "./findings-panel.js";
import { internalsPanel } from "./internals-panel.js";
import { handleKey } from "./keys.js";
import { lead } from "./lead.js";
import { watchLinks } from "./links.js";
import { Player } from "./player.js";
import { promptDock } from "./prompt-dock.js";
import { SearchBar } from "./search-bar.js";
import { SourcePanel } from "./source-panel.js";
import { stackPanel } from "./stack-panel.js";
import { statePanel } from "./state-panel.js";
import { Tape } from "./tape.js";
import { timeline } from "./timeline.js";
import { stopButtons, transport } from "./transport.js";
import { withheldPanel } from "./withheld-panel.js";

/** Show a trace with `stepper.cursor.open(new Run(trace), step)`. */
export class Stepper {
  cursor = new Cursor();
  player = new Player(this.cursor);
  search = new SearchBar(this.cursor, (shown) => {
    this.element.classList.toggle("searching", shown);
    if (!shown) this.element.focus({ preventScroll: true });
  });

  /**
   * Each option may be left out: `plotly` brings the timeline, `onCut` cutting on the tape, and
   * `fetchLines` the engine's source for the steps of a long run that lack it.
   */
  constructor({ plotly, onCut, fetchLines } = {}) {
    const { cursor, player, search } = this;
    this.transport = transport(cursor, player);
    const tools = [
      stopButtons(cursor, "call"),
      stopButtons(cursor, "busy", "skip idle"),
      promptDock(cursor),
    ];
    this.tape = new Tape(cursor, { onCut, footer: this.transport, tools, search });
    const summary = lead(cursor);
    const source = new SourcePanel(cursor, fetchLines);
    this.element = h(
      "div.stepper",
      { "data-testid": "stepper", tabindex: 0, role: "group", "aria-label": "Stepper" },
      summary,
      this.tape.element,
      h(
        "div.this-step",
        {},
        statePanel(cursor),
        stackPanel(cursor),
        withheldPanel(cursor),
        deltaPanel(cursor),
      ),
      h("div.so-far", {}, clientPanel(cursor), internalsPanel(cursor), findingsPanel(cursor)),
      h("div.last-row", {}, source.element, plotly && timeline(cursor, plotly)),
    );
    this.element.addEventListener("keydown", (event) => this.handleKey(event));
    // A class, since the browser would check a `:has()` rule at every change to the panels.
    cursor.watchRun((run) => {
      this.element.classList.toggle("with-internals", run.hasInternals);
      this.element.classList.toggle("with-source", !source.element.hidden);
      this.element.classList.toggle("with-lead", !summary.hidden);
    });
    cursor.watch(watchLinks(this.element));
  }

  handleKey(event) {
    handleKey(event, this);
  }
}
