/**
 * Whether a checkpoint's name, such as `Qwen3.6-35B-A3B`, is one of the models that an entry of a
 * definition's `models` describes, such as `Qwen3.5 and later`. docs/definitions.md has the rules.
 */

// `8b`, `0.6b`, `8x7b`, `a3b` or `270m`. It says nothing about the version.
const SIZE = String.raw`(?:(?<!\p{L})\p{L})?(?:\d+x)?\d+(?:\.\d+)?[bm](?![\p{L}\d])`;
// `3`, `3.5` or `3.x`, and also `3_5` and `3p5`, unless the 5 begins a size.
const VERSION = String.raw`\d+(?:\.x|\.\d+|[_p]\d+(?![\d.]*[bm]))?`;
const PART = new RegExp(String.raw`${SIZE}|(?<version>${VERSION})|\p{L}+`, "gu");
const RANGE = /^(?<first>.*?)(?:(?<open> and later)| to (?<last>.*))?$/s;
/** A version is one number: its major part times this, plus its minor part. */
const MINORS = 1000;

/** Each part is a `{word}`, or the versions `{from, to}`. */
function partsOf(name) {
  const plain = name.toLowerCase().replaceAll("+", " plus ").replace(/(?<!\p{L})v(?=\d)/gu, "");
  return Array.from(plain.matchAll(PART), ({ 0: word, groups: { version } }) => {
    if (!version) return { word };
    const [major, minor = 0] = version.split(/[._p]/);
    const from = major * MINORS + (Number(minor) || 0);
    return { from, to: minor === "x" ? from + MINORS - 1 : from };
  });
}

function entryParts(entry) {
  const { first, open, last } = RANGE.exec(entry).groups;
  const parts = partsOf(first);
  const version = parts.findLast(({ word }) => !word);
  if (version && open) version.to = Infinity;
  if (version && last) version.to = partsOf(last).findLast(({ word }) => !word)?.to ?? version.to;
  return parts;
}

/** If `entry` describes `name`: the part at which it `start`s, and the `length` that it accounts for. */
export function describes(entry, name) {
  const [wanted, parts] = [entryParts(entry), partsOf(name)];
  if (!wanted.length) return null;
  const start = parts.findIndex((_, at) => follows(wanted, parts.slice(at)));
  return start < 0 ? null : { start, length: wanted.length };
}

/** Whether `parts` begin with the first of `wanted`, and have the others in order. */
function follows(wanted, parts) {
  const [usedWanted, usedParts] = sharedStart(wanted, parts) ?? [];
  if (!usedWanted) return false;
  const [next, rest] = [wanted.slice(usedWanted), parts.slice(usedParts)];
  if (!next.length) return true;
  // A version or a single letter means something only straight after its word.
  const maySkip = next[0].word?.length > 1;
  return rest.some((_, at) => (maySkip || at === 0) && follows(next, rest.slice(at)));
}

/** How many parts of each say the same: a version, or a word that one of them writes as two. */
function sharedStart([wanted, wantedNext], [part, partNext]) {
  if (!wanted.word) return wanted.from <= part.from && part.from <= wanted.to ? [1, 1] : null;
  if (!part.word) return null;
  if (wanted.word === part.word) return [1, 1];
  if (wanted.word + wantedNext?.word === part.word) return [2, 1];
  return wanted.word === part.word + partNext?.word ? [1, 2] : null;
}
