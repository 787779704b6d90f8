/** Choosing a format: from the list, from those that fit the text, or by defining one. */

import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { formatList } from "./format-list.js";
import { ownFormatStarter } from "./own-format.js";
import { ranking } from "./ranking.js";

/** `onExample` gets the name of a format whose example the user wants, and `onDefine` a definition. */
export function formatDialog(inputs, cursor, { formats, detect, onExample, onDefine, onTemplate }) {
  const closing = (act) => (value) => {
    element.close();
    act(value);
  };
  const choose = closing((patch) => inputs.choose(patch));
  const list = formatList(inputs, formats, {
    onPick: (format) => choose({ format }),
    onExample: closing(onExample),
  });
  const fits = ranking(inputs, detect, ({ format, starts_in_reasoning: opened }) => {
    const usual = formats.find(({ name }) => name === format).starts_in_reasoning;
    choose({ format, starts_in_reasoning: opened === usual ? null : opened });
  });
  const starter = ownFormatStarter(inputs, formats, {
    onStart: closing(onDefine),
    onTemplate: closing(onTemplate),
  });
  const element = dialog(
    "formats",
    "Formats",
    h("div.sheet-columns", {}, list.element, fits.element),
    starter.element,
  );
  const open = () => {
    list.reset();
    fits.refresh();
    starter.suggest(cursor.run?.trace);
    element.showModal();
  };
  return { element, open };
}
