/** A link to the inputs and its step, made only when it is asked for. */

import { dialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { copyButton } from "../lib/export.js";
import { counted } from "../lib/text.js";
import { exceeds } from "../page/sizes.js";
import { cutsByTokens } from "../page/tokenizer.js";
import { OWN, withSavedSettings } from "../page/inputs.js";
import { LinkProblem, writeLink } from "./link.js";
import { maybeRedacted, REDACTED, UNCHECKED } from "./redaction.js";

/** Chat tools and issue trackers begin to cut links off at about this length. */
const LONG = 8000;

export function shareDialog(inputs, cursor, recognition, maxTextBytes) {
  const link = h("pre.sheet-text", { "data-testid": "share-link", tabindex: 0 });
  const size = h("span.file-name");
  const problem = h("p.problem", { role: "alert", "data-testid": "share-error" });
  const redacted = h("p", { "data-testid": "share-redacted", hidden: true }, REDACTED);
  const copy = copyButton(link, "Copy the link");
  const about = "The link itself holds the text, the tools, any definition or chat template, the " +
    "options and this step. Nothing is stored on the server, and anyone who has the link can read it all.";
  const element = dialog(
    "share",
    "Share a link",
    h("div.export-body", {}, h("p.muted", {}, about), redacted, problem, link),
    h("div.sheet-foot", {}, size, copy),
  );

  async function open() {
    const { mayBeReport, isNew } = recognition;
    const value = shared(withSavedSettings(inputs.value), cursor, isNew);
    redacted.hidden = true;
    try {
      // A text that is too long for a link gets that refusal, and is not sent.
      const isChecked = mayBeReport && !exceeds(value.source, maxTextBytes);
      const safe = isChecked ? await maybeRedacted(value, isNew) : { inputs: value };
      const fragment = safe && await writeLink(safe.inputs, maxTextBytes);
      redacted.hidden = !safe?.isRedacted;
      if (safe) show(location.origin + location.pathname + fragment, null);
      else show("", `${UNCHECKED} No link was made.`);
    } catch (error) {
      if (!(error instanceof LinkProblem)) throw error;
      show("", `${error.message} Export can make a file to send instead.`);
    }
    element.showModal();
  }

  function show(url, refusal) {
    const advice = url.length > LONG && ". Some sites cut so long a link; Export can make a file.";
    fill(problem, refusal);
    fill(link, url);
    fill(size, url && counted(url.length, "character"), advice);
    link.hidden = copy.disabled = !url;
  }

  return { element, open };
}

/** Cuts by tokens go as offsets, so that the reader needs no tokenizer. A new text has no run yet. */
function shared(value, { run, index }, isNew) {
  const byTokens = cutsByTokens(value) && run && !isNew;
  return {
    ...value,
    ...(byTokens && { chunking: `cuts:${run.cuts().join(",")}` }),
    definition: value.format === OWN ? value.definition : "",
    step: isNew ? null : index,
  };
}
