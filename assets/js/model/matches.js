/** Where a text occurs in a run's input, and in what its deltas add up to. */

import { countWhile } from "../lib/search.js";

/** Every place in the text is tried for this many characters at worst. */
export const MAX_QUERY = 200;

const SHORT_ESCAPES = { "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t" };
const ESCAPE = /\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])/g;

/**
 * The matches in the `input` and in the `deltas`, in step order. Each has the `step` that completes
 * it, a `start` and an `end`. In the input those are offsets. In the deltas they count UTF-16 units
 * of a `field` of the client's message.
 */
export function findMatches(run, query) {
  if (!query) return { input: [], deltas: [] };
  const pattern = patternFor(query.slice(0, MAX_QUERY));
  return { input: inInput(run, pattern), deltas: inDeltas(run, pattern) };
}

/** A run that is still arriving may have its whole text, and no step yet for the rest of it. */
function inInput(run, pattern) {
  const text = run.live ? run.text.slice(0, run.steps[run.last].end) : run.trace.text;
  return Array.from(text.matchAll(pattern), ({ 0: found, index }) => {
    const [start, end] = [run.text.offsetOf(index), run.text.offsetOf(index + found.length)];
    return { step: run.stepReading(end - 1), start, end };
  });
}

/** The client of a run that is still arriving may be ahead of it. */
function inDeltas({ client, last }, pattern) {
  const inField = (field) =>
    Array.from(field.text.matchAll(pattern), ({ 0: found, index: start }) => {
      const end = start + found.length;
      return { step: field.stepSending(end - 1), start, end, field };
    });
  return client.fields.flatMap(inField)
    .filter(({ step }) => step <= last)
    .sort((a, b) => a.step - b.step);
}

/** The query's escapes may be undone, and the text may escape what the query does not. */
function patternFor(query) {
  const unescaped = query.replace(ESCAPE, (escape) => JSON.parse(`"${escape}"`));
  const spellings = [...new Set([query, unescaped])].flatMap((text) => [
    Array.from(text, escapedOrNot).join(""),
    Array.from(text, literal).join(""),
  ]);
  return new RegExp(spellings.join("|"), "giu");
}

function literal(character) {
  return `\\u{${character.codePointAt(0).toString(16)}}`;
}

/** No text fits two of the choices, or a row of backslashes would take exponential time. */
function escapedOrNot(character) {
  const cases = [character, character.toLowerCase(), character.toUpperCase()];
  const escapes = new Set(cases.filter((each) => each.length === character.length).map(byNumber));
  if (`"'/\\`.includes(character)) escapes.add(`\\\\${literal(character)}`);
  if (character in SHORT_ESCAPES) escapes.add(`\\\\${SHORT_ESCAPES[character]}`);
  if (character !== "\\") escapes.add(literal(character));
  return `(?:${[...escapes].join("|")})`;
}

function byNumber(character) {
  const hex = (unit) => unit.charCodeAt(0).toString(16).padStart(4, "0");
  return character.split("").map((unit) => `\\\\u${hex(unit)}`).join("");
}

/** Where in `matches` the first one from `step` on is, going round at the end. */
export function firstFrom(matches, step) {
  return countWhile(matches.length, (i) => matches[i].step < step) % matches.length;
}

/** Where `mark` is in `matches`, or -1. A longer run of the same stream has the same matches. */
export function placeOf(matches, mark) {
  if (!mark) return -1;
  const { field, start, end } = mark;
  return matches.findIndex((each) =>
    each.start === start && each.end === end && each.field === field
  );
}

/** The mark of the run `before`, in the run `after`, if that has the same text there at that step. */
export function carriedOver(mark, before, after) {
  if (!mark || after.client === before.client) return mark;
  const { step, start, end } = mark;
  const field = mark.field && after.client.fields[before.client.fields.indexOf(mark.field)];
  const [was, is] = mark.field ? [mark.field.text, field?.text] : [before.text, after.text];
  if (is?.slice(start, end) !== was.slice(start, end)) return null;
  const stepNow = field ? field.stepSending(end - 1) : after.stepReading(end - 1);
  return stepNow === step ? { ...mark, field } : null;
}
