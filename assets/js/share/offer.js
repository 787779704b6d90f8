/** The links that can be made of the inputs and their run, and what to say of each. It draws nothing. */

import { OWN, requestFor, withSavedSettings } from "../page/inputs.js";
import { tracesFetchedFor } from "../page/lines.js";
import { NO_ANSWER, server } from "../page/server.js";
import { exceeds } from "../page/sizes.js";
import { cutsByTokens, holdsTokenIds } from "../page/tokenizer.js";
import { LinkProblem, writeLink } from "./link.js";
import { maybeRedacted, UNCHECKED } from "./redaction.js";
import { storedLinks, usualLink } from "./stored-run.js";
import { withLinesFrom } from "./trimming.js";

const INPUTS = "The link itself holds the text, the tools, any definition or chat template, the " +
  "options and this step.";
const EXPORT = "Export can make a file to send instead.";
const TOKENIZER = "the tokenizer";
const NO_RUN = {
  pending: "This run has not finished yet.",
  refused: "These inputs have no run.",
  large: "This run is too large for a link.",
};

/**
 * Resolves to `{links, usual, isRedacted}`, or to `{problem}`. Each link has a `key`, a `label`, its
 * `fragment`, what it `holds` and perhaps a `warning`. `status` is the stepper's, and only a
 * `"current"` run is that of these inputs.
 */
export async function offerFor({ value, run, index, status, isSite }, context) {
  const { recognition: { mayBeReport, isNew }, engines, maxTextBytes } = context;
  const current = status === "current" ? run : null;
  const step = isNew ? null : index;
  const plain = withSavedSettings(value);
  // A text that is too long for a link gets that refusal, and is not sent.
  const isChecked = mayBeReport && !exceeds(plain.source, maxTextBytes);
  const safe = isChecked ? await maybeRedacted(plain, isNew) : { inputs: plain };
  if (!safe) return { problem: `${UNCHECKED} No link was made.` };

  const lacked = isSite && whatTheSiteLacks(value, current, engines);
  const why = !current && NO_RUN[status === "stale" ? "refused" : "pending"];
  const stored = lacked && current
    ? await ofTheRun({ value, run, step, safe }, context)
    : { links: [], why };
  const links = [...stored.links];
  const offer = () => ({
    links,
    usual: usualLink(stored.links) ?? links[0],
    isRedacted: safe.isRedacted,
  });
  // The inputs of a saved trace are its run.
  if (value.saved === "stored" && links.length) return offer();
  try {
    const fragment = await writeLink(shared(safe.inputs, current, step), maxTextBytes);
    const isCutAsGiven = lacked === TOKENIZER && current && !holdsTokenIds(value);
    const warning = lacked && value.saved !== "stored" && !isCutAsGiven &&
      withoutTheRun(lacked, stored.why);
    links.push({ key: "inputs", label: "The inputs alone", fragment, holds: INPUTS, warning });
  } catch (error) {
    if (!(error instanceof LinkProblem)) throw error;
    if (!links.length) return { problem: `${error.message} ${EXPORT}` };
  }
  return offer();
}

/** The name of what this run needs and a static site has not, if there is such a thing. */
function whatTheSiteLacks(value, run, engines) {
  const { engine } = value;
  if (engine !== engines.reference) return engines.title(engine);
  const isOurs = !run || run.parsedByServer || run.servedWithTokens ||
    engines.made(engine, run.trace);
  if (!isOurs) return run.trace.engine.name;
  return requestFor(value).tokenizer && TOKENIZER;
}

async function ofTheRun({ value, run, step, safe }, { engines, maxTextBytes }) {
  // A key may be anywhere in the run on show, even in pieces, so the report runs again without it.
  const { trace, error } = safe.isRedacted
    ? await server.trace({ ...requestFor(safe.inputs), lines_at: step + 1 })
      .catch(() => ({ error: NO_ANSWER }))
    : { trace: withLinesFrom(run.trace, tracesFetchedFor(value)) };
  if (!trace) return { links: [], why: `The report could not be run without its keys. ${error}` };
  const maker = makerOf(run, engines);
  const { plugin, checkout } = trace.engine;
  const described = (link) => ({
    ...link,
    holds: [
      `The link itself holds the stored run of ${maker}: the model's output, the tools, every ` +
      "step and the findings.",
      link.leftOut,
      value.report && "It does not hold the rest of the report.",
    ].filter(Boolean).join(" "),
    warning: (plugin || checkout) && link.hasSource &&
      "It shows the source of your own functions that ran. To keep that back, choose No source.",
  });
  const links = await storedLinks(trace, { step, maker, maxTextBytes });
  return { links: links.map(described), why: !links.length && NO_RUN.large };
}

function makerOf({ trace, parsedByServer, servedWithTokens }, engines) {
  if (parsedByServer || servedWithTokens) return "the server";
  if (engines.made(engines.reference, trace)) return "the built-in parser";
  const { name, version, plugin } = trace.engine;
  return `${engines.title(name)} ${version}${plugin ? ` with the plugin ${plugin}` : ""}`;
}

function withoutTheRun(lacked, why) {
  const loss = `The link holds the inputs alone. The site does not have ${lacked}, so the reader ` +
    "will not see the steps that it gives.";
  return [why, loss, why === NO_RUN.large && EXPORT].filter(Boolean).join(" ");
}

/** Cuts by tokens go as offsets, so that the reader needs no tokenizer. */
function shared(value, run, step) {
  return {
    ...value,
    ...(cutsByTokens(value) && run && { chunking: `cuts:${run.cuts().join(",")}` }),
    definition: value.format === OWN ? value.definition : "",
    step,
  };
}
