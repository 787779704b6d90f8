/** Finding text in the input or the deltas, and going to a step or an offset by its number. */

import { fill, h, oncePerFrame } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { withCommas } from "../lib/text.js";
import { findMatches, firstFrom, MAX_QUERY, placeOf } from "../model/matches.js";
import { goToFields } from "./go-to.js";

const SCOPES = ["input", "deltas"];

export class SearchBar {
  button = iconButton("search", "Find text, a step or an offset (/)", () => this.open());
  #cursor;
  #onToggle;
  #matches = { input: [], deltas: [] };
  #chosenScope = SCOPES[0];
  #field = h("input.query", {
    type: "text",
    placeholder: "Find",
    maxlength: MAX_QUERY,
    "aria-label": "Text to find",
    "data-testid": "search",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "search",
    oninput: () => this.#find(),
    onkeydown: (event) => this.#enter(event),
  });
  #status = h("span.found-count", { role: "status", "data-testid": "search-count" });
  #scopes = SCOPES.map((scope) => this.#scopeButton(scope));
  #goTo;

  /** `onToggle` gets whether the bar is now shown. */
  constructor(cursor, onToggle) {
    this.#cursor = cursor;
    this.#onToggle = onToggle;
    this.#goTo = goToFields(
      cursor,
      (problem) => problem ? fill(this.#status, problem) : this.#draw(),
    );
    const onkeydown = ({ key }) => key === "Escape" && this.#close();
    this.element = h(
      "div.search-bar",
      { role: "search", "aria-label": "Find in this run", hidden: true, onkeydown },
      this.#field,
      h(
        "div.joined",
        {},
        iconButton("back", "Previous match", () => this.#move(-1)),
        iconButton("forward", "Next match", () => this.#move(1)),
      ),
      h("div.joined.scopes", {}, this.#scopes),
      this.#status,
      this.#goTo,
      iconButton("close", "Close the search", () => this.#close()),
    );
    const refreshSoon = oncePerFrame(() => this.element.hidden || this.#refresh());
    // A hidden bar asks for no frame, which could come once it is open and wipe what it says.
    cursor.watchRun(() => this.element.hidden || refreshSoon());
  }

  open() {
    this.#show(this.#field);
  }

  openGoTo() {
    this.#show(this.#goTo.querySelector("input"));
  }

  #show(field) {
    if (!this.#cursor.run) return;
    this.#setShown(true);
    this.#refresh();
    field.focus();
    field.select();
  }

  #close() {
    for (const form of this.#goTo.querySelectorAll("form")) form.reset();
    this.#setShown(false);
    this.#matches = findMatches(this.#cursor.run, "");
    this.#cursor.pointOut(null);
  }

  #setShown(shown) {
    this.element.hidden = !shown;
    this.#onToggle(shown);
  }

  /** The chosen one, unless only the other has a match. */
  get #scope() {
    const hasMatch = (scope) => this.#matches[scope].length > 0;
    return [this.#chosenScope, ...SCOPES].find(hasMatch) ?? this.#chosenScope;
  }

  get #found() {
    return this.#matches[this.#scope];
  }

  #scopeButton(scope) {
    const onclick = () => {
      this.#chosenScope = scope;
      this.#goToNearest();
    };
    const title = `Go through the matches in the ${scope}`;
    return h("button.btn", { type: "button", title, "data-testid": `search-${scope}`, onclick });
  }

  #enter({ key, shiftKey, isComposing }) {
    if (key === "Enter" && !isComposing) this.#move(shiftKey ? -1 : 1);
  }

  #refresh() {
    this.#matches = findMatches(this.#cursor.run, this.#field.value);
    this.#draw();
  }

  #find() {
    this.#refresh();
    this.#goToNearest();
  }

  /** A match that is being typed stays where it is, whether it grows or shrinks. */
  #goToNearest() {
    const { mark, index } = this.#cursor;
    const isMarked = ({ start, field }) => start === mark.start && field === mark.field;
    const same = mark?.step === index ? this.#found.findIndex(isMarked) : -1;
    this.#goToMatch(same < 0 ? firstFrom(this.#found, index) : same);
  }

  /** From the match on show, or else from the step that the user has moved to. */
  #move(direction) {
    const { mark, index } = this.#cursor;
    const place = mark?.step === index ? placeOf(this.#found, mark) : -1;
    const next = firstFrom(this.#found, index);
    this.#goToMatch(place < 0 ? next + Math.min(direction, 0) : place + direction);
  }

  #goToMatch(place) {
    this.#cursor.pointOut(this.#found.at(place % this.#found.length) ?? null);
    this.#draw();
  }

  #draw() {
    const isAsked = this.#field.value !== "";
    SCOPES.forEach((scope, i) => {
      const { length } = this.#matches[scope];
      fill(this.#scopes[i], isAsked ? `${scope} ${withCommas(length)}` : scope);
      this.#scopes[i].ariaPressed = scope === this.#scope;
    });
    fill(this.#status, isAsked && progress(this.#found, this.#cursor));
  }
}

function progress(found, { mark, run }) {
  if (!found.length) return run.live ? "No match yet" : "No match";
  const [place, total] = [placeOf(found, mark) + 1, withCommas(found.length)];
  return place ? `${withCommas(place)} of ${total}` : `${total} found`;
}
