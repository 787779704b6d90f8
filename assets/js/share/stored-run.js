/** A run as a saved trace in a link, for a site that has neither real engines nor tokenizers. */

import { LinkProblem, writeLink } from "./link.js";
import { withoutPaths } from "./paths.js";
import { withKeySource, withoutAttributes, withoutSource } from "./trimming.js";

/** A comment on GitHub takes 65,536 characters, and the link is not all of one. */
const FITS_A_COMMENT = 60_000;

const STORED = "These are the stored steps of";

/** From the most to the least. Each keeps every step's deltas and logs, the findings and the verdict. */
const DEGREES = [
  { key: "whole", label: "The whole run", trim: (trace) => trace },
  {
    key: "key-steps",
    label: "Source at the key steps",
    lacks: "the engine's source, except at the step that it opens at and where the run goes wrong",
    trim: withKeySource,
  },
  {
    key: "telling",
    label: "The most telling source",
    lacks: "the engine's source, except the most telling functions at the step that it opens at " +
      "and where the run goes wrong",
    trim: (trace, step) => withKeySource(trace, step, { onlyTelling: true }),
  },
  { key: "no-source", label: "No source", lacks: "the engine's source", trim: withoutSource },
  {
    key: "no-attributes",
    label: "No source or attributes",
    lacks: "the engine's source and the attributes that each step changed",
    trim: (trace) => withoutAttributes(withoutSource(trace)),
  },
];

/**
 * The links that hold `trace` and would open, longest first, each as
 * `{key, label, leftOut, fragment, hasSource}`. `maker` names what ran.
 */
export async function storedLinks(trace, { step, maker, maxTextBytes }) {
  const { version, engine, ...rest } = withoutPaths(trace);
  // A run that came from a link has been labelled already.
  const said = `${STORED} ${maker}, as it ran on the sender's machine.`;
  const isLabelled = rest.notes.some((note) => note.startsWith(STORED));
  const whole = { version, engine, ...rest, notes: [...isLabelled ? [] : [said], ...rest.notes] };
  const links = [];
  let previous = Infinity;
  for (const { key, label, lacks, trim } of DEGREES) {
    const trimmed = trim(whole, step);
    const { length } = JSON.stringify(trimmed);
    if (length >= previous) continue;
    previous = length;
    const leftOut = lacks && `The link leaves out ${lacks}.`;
    const notes = leftOut ? whole.notes.toSpliced(1, 0, leftOut) : whole.notes;
    const source = JSON.stringify({ ...trimmed, notes });
    try {
      const fragment = await writeLink({ source, step }, maxTextBytes);
      // Saying what is left out may take more room than that did.
      if (fragment.length >= links.at(-1)?.fragment.length) continue;
      links.push({ key, label, leftOut, fragment, hasSource: Boolean(trimmed.code) });
    } catch (error) {
      if (!(error instanceof LinkProblem)) throw error;
    }
  }
  return links;
}

/** The fullest that can be posted. If none can, nothing is gained by leaving a part out. */
export function usualLink(links) {
  return links.find(({ fragment }) => fragment.length <= FITS_A_COMMENT) ?? links[0];
}
