/** A link to the inputs and its step, made only when it is asked for. */

import { dialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { copyButton } from "../lib/export.js";
import { counted } from "../lib/text.js";
import { compactPicker, option, switcher } from "../page/controls.js";
import { destinations } from "./destinations.js";
import { offerFor } from "./offer.js";
import { REDACTED } from "./redaction.js";

/** Chat tools and issue trackers begin to cut links off at about this length. */
const LONG = 8000;
const READABLE = "Nothing is stored on a server, and anyone who has the link can read it all.";

export function shareDialog(inputs, stepper, { recognition, engines, catalog }) {
  const context = { recognition, engines, maxTextBytes: catalog.limits.max_text_bytes };
  const places = destinations(catalog, location);
  let [place] = places;
  let offer = {};
  let chosen = null; // The key of the link that the user picked, until the dialog is opened again.
  let newest = null;

  const where = h("p", { "data-testid": "share-where" });
  const about = h("p.muted", { "data-testid": "share-holds" });
  const link = h("pre.sheet-text", { "data-testid": "share-link", tabindex: 0 });
  const size = h("span.file-name", { role: "status" });
  const problem = h("p.problem", { role: "alert", "data-testid": "share-error" });
  const warning = h("p.share-warning", { role: "status", "data-testid": "share-warning" });
  const redacted = h("p", { "data-testid": "share-redacted", hidden: true }, REDACTED);
  const copy = copyButton(link, "Copy the link");
  const contents = h("select", {
    "data-testid": "share-contents",
    onchange: () => {
      chosen = contents.value;
      show();
    },
  });
  const picker = compactPicker("Holds", contents);
  const opens = places.length > 1 &&
    switcher("Where the link opens", places.map((each) => [each, each.label]), (picked) => {
      place = picked;
      make();
    });
  const choices = h("div.export-kinds", {}, opens, picker);
  const element = dialog(
    "share",
    "Share a link",
    h("div.export-body", {}, choices, where, about, redacted, warning, problem, link),
    h("div.sheet-foot", {}, size, copy),
  );
  // A run may end, or a triage show another, while the dialog is open.
  new MutationObserver(() => element.open && place.isSite && make())
    .observe(stepper.element, { attributeFilter: ["data-status"] });

  async function make() {
    const { cursor: { run, index }, element: { dataset: { status } } } = stepper;
    const asked = newest = { value: inputs.value, run, index, status, isSite: place.isSite };
    take({});
    const made = await offerFor(asked, context);
    if (asked === newest) take(made);
  }

  function take(made) {
    offer = made;
    const { links = [] } = offer;
    const label = (each) => `${each.label} (${counted(addressOf(each).length, "character")})`;
    fill(contents, links.map((each) => option(each.key, label(each))));
    picker.hidden = links.length < 2;
    choices.hidden = !opens && picker.hidden;
    show();
  }

  function addressOf({ fragment }) {
    return place.address + fragment;
  }

  function show() {
    const shown = offer.links?.find(({ key }) => key === chosen) ?? offer.usual;
    const url = shown ? addressOf(shown) : "";
    const advice = url.length > LONG && ". Some sites cut so long a link; Export can make a file.";
    const isBusy = !shown && !offer.problem;
    contents.value = shown?.key;
    fill(where, !offer.problem && place.words);
    fill(about, shown && `${shown.holds} ${READABLE}`);
    fill(warning, shown?.warning);
    fill(problem, offer.problem);
    fill(link, url);
    fill(size, isBusy && "Making the link…", url && counted(url.length, "character"), advice);
    redacted.hidden = !offer.isRedacted;
    link.hidden = copy.disabled = !url;
  }

  function open() {
    chosen = null;
    element.showModal();
    return make();
  }

  return { element, open };
}
