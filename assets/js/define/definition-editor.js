/** The definition's text, with line numbers, its mistake in place, and help for the key at the caret. */

import { fill, h, reveal } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { FOLDED_FROM } from "../page/folding.js";
import { asShown } from "../page/line-endings.js";
import { helpAt } from "./key-help.js";
import { keysIn, placeOfMistake } from "./places.js";

export class DefinitionEditor {
  #area;
  /** It lies under the text box and wraps as that does, to carry the numbers and the marks. */
  #lines = h("div.lines", { "aria-hidden": "true" });
  #code = h("div.code");
  #problem = h("div.mistake", { role: "alert", "data-testid": "definition-error" });
  #help = h("div.key-help", { "data-testid": "key-help", tabindex: 0, role: "note" });
  #text = "";
  #keys = [];
  #schema = null;

  /** `element` is the panel that `editor` makes. */
  constructor(element) {
    this.element = element;
    this.#area = element.querySelector("textarea");
    element.append(this.#code, this.#problem, this.#help);
    this.#code.append(h("div.layers", {}, this.#lines, this.#area));
    for (const type of ["keyup", "click"]) this.#area.addEventListener(type, () => this.#explain());
    this.#area.addEventListener("keydown", (event) => this.#indent(event));
  }

  /** The JSON Schema that the help is read from. */
  set schema(schema) {
    this.#schema = schema;
    this.#explain();
  }

  /** The mark goes, since it was for another text. The message stays until the next verdict. */
  show(text) {
    this.#text = asShown(text).replace(/^\ufeff/, " ");
    this.#keys = this.#isLong ? [] : keysIn(this.#text);
    this.#code.classList.toggle("plain", this.#isLong);
    this.#draw(null);
    this.#explain();
  }

  /** `message` is about the text on show. Without one, that text is right. */
  showMistake(message) {
    const place = message && placeOfMistake(this.#text, message);
    this.#area.ariaInvalid = Boolean(message);
    this.#draw(place);
    const onclick = () => {
      this.#area.focus();
      this.#area.setSelectionRange(place.start, place.end);
      this.#revealMistake();
      this.#explain();
    };
    const line = place && h("button.action", { type: "button", onclick }, `Line ${place.line}`);
    fill(this.#problem, place && [icon("warning"), h("p", {}, line, " ", message)]);
    if (this.#area !== document.activeElement) this.#revealMistake();
  }

  get #isLong() {
    return this.#text.length >= FOLDED_FROM;
  }

  #revealMistake() {
    const line = this.#lines.querySelector(".wrong");
    if (line) reveal(this.#code, line);
  }

  #draw(place) {
    const lines = this.#isLong ? [] : this.#text.split("\n");
    const row = (text, index) => {
      if (index + 1 !== place?.line) return h("div", {}, h("span", {}, text));
      const from = place.start - this.#text.slice(0, place.start).lastIndexOf("\n") - 1;
      const to = from + place.end - place.start;
      const [before, marked, after] = [[0, from], [from, to], [to]].map((ends) =>
        h("span", {}, text.slice(...ends))
      );
      return h("div.wrong", { "data-brief": place.brief }, before, h("mark", {}, marked), after);
    };
    fill(this.#lines, lines.map(row));
  }

  #explain() {
    if (!this.#schema) return;
    const help = helpAt(this.#schema, this.#keys, this.#area.selectionStart);
    const { path, description, choices, holder, more } = help;
    const list = (words) => h("code", {}, words.join(", "));
    fill(
      this.#help,
      path && h(
        "p",
        {},
        h("b", {}, path),
        ` ${description} `,
        choices.length > 1 && ["One of ", list(choices), "."],
      ),
      more.length > 0 && h("p", {}, `${holder || "A definition"} may also have `, list(more), "."),
    );
  }

  /** A new line starts as far in as the last. `execCommand` is the one edit that can be undone. */
  #indent(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    const before = this.#area.value.slice(0, this.#area.selectionStart);
    const [blanks] = /^ */.exec(before.slice(before.lastIndexOf("\n") + 1));
    const inserted = `\n${blanks}${/[{[]$/.test(before) ? "  " : ""}`;
    if (document.execCommand("insertText", false, inserted)) event.preventDefault();
  }
}
