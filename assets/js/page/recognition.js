/** Only the server can tell a bug report from model output, and says so with each trace. */

import { BLANK_INPUTS, differences } from "./inputs.js";
import { recognising } from "./report.js";

export class Recognition {
  /** The user has changed the text since the server last answered. */
  isNew = false;
  /** The inputs came whole, from a link or the history, and the user has changed nothing since. */
  isAsLoaded = true;
  #value = BLANK_INPUTS;
  #isKnown = false;
  #isStoredApart = false; // The history has the settings with the text that they were chosen for.

  /** Whether keys must be looked for before the text leaves the page. */
  get mayBeReport() {
    const { report, raw, saved } = this.#value;
    return !saved && Boolean(report || raw || !this.#isKnown);
  }

  /** Takes each change to the inputs, and whether it begins another run of the history. */
  follow(value, cause, isAnother) {
    if (cause !== "update") this.isAsLoaded = cause === "load";
    if (cause === "load" || value.source !== this.#value.source) {
      this.isNew = cause !== "load";
      this.#isKnown = false;
      this.#isStoredApart = isAnother;
    }
    this.#value = value;
  }

  /** The `patch` that follows from the server's word, if any, and what it brings about. */
  hear(saysReport) {
    const { isNew } = this;
    const value = this.#value;
    const isReport = saysReport && !value.saved; // A saved trace tells of a paste that is not here.
    this.isNew = false;
    this.#isKnown = true;
    if (value.raw || isReport === Boolean(value.report)) return {};
    const patch = isReport ? recognising(isNew) : { report: "" };
    const changed = differences(value, { ...value, ...patch });
    const isOwnText = (key) => changed.includes(key) && !value.brought.includes(key);
    return {
      patch,
      isTracedAgain: changed.length > 1,
      losesText: !this.#isStoredApart && ["tools", "chat_template"].some(isOwnText),
    };
  }
}
