/** What the page has to say beside the input: an error, notes, and where the text goes. */

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

const WHERE = {
  local: "Parsed on this machine.",
  public: "Sent to this server to be parsed, and not kept there.",
  browser: "Parsed in this tab.",
};

const UNSAVED = {
  full: "This browser's storage is full, so your latest work is lost if you close or reload " +
    "the page. Download it, or delete some runs.",
  forbidden: "This browser does not let the page store anything, so your work is lost if you " +
    "close or reload the page. You can download it.",
};

export class Messages {
  error = h("div.problem", { role: "alert", "data-testid": "error" });
  notes = h("div.notes", { "data-testid": "notes" });
  storage = h("div.problem", { role: "alert", "data-testid": "storage-problem" });
  privacy = h("p.privacy", { "data-testid": "privacy" });
  #where;
  #onRanking;
  #onHistory;
  #unsaved;

  /** `onRanking` shows the formats that fit the text, and `onHistory` the recent runs. */
  constructor(catalog, { onRanking, onHistory }) {
    this.#onHistory = onHistory;
    this.#onRanking = onRanking;
    this.#where = WHERE[catalog.in_browser ? "browser" : catalog.public ? "public" : "local"];
    this.showUnsaved(null);
  }

  /** With no `text`, clears the error. */
  showError(text, onRetry) {
    fill(
      this.error,
      text && [icon("warning"), h("p", {}, text, onRetry && action("Try again", onRetry))],
    );
  }

  /** `offers` maps the label of each action to its handler, or to nothing if it does not apply. */
  showNotes(sentences, offers = {}) {
    const actions = Object.entries(offers).map(([label, act]) => act && action(label, act));
    fill(
      this.notes,
      h("div.sentences", {}, sentences.map((sentence) => sentence && h("p", {}, sentence))),
      h("p.actions", {}, action("Which formats fit?", this.#onRanking), actions),
    );
  }

  /** `why` is `"full"`, `"forbidden"`, or `null` if all the work is stored. */
  showUnsaved(why) {
    if (why === this.#unsaved) return; // An alert is read out each time that it is filled.
    this.#unsaved = why;
    const open = action("Open the history", this.#onHistory);
    fill(this.storage, why && [icon("warning"), h("p", {}, UNSAVED[why], open)]);
    fill(this.privacy, icon("lock"), this.#where, !why && " Saved in this browser only.");
  }
}

function action(label, onclick) {
  return h("button.action", { type: "button", onclick }, label);
}
