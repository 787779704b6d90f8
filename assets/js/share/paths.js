/** Taking this machine's paths out of a trace. An engine may log, raise or hold any of them. */

const WORD = /[^\s"'`<>|:;,*?=()[\]{}\\/]{1,255}/.source;
/** Outside quotes, a space is part of a name only before a capital, as in "Jane Doe". */
const NAME = String.raw`${WORD}(?: (?=\p{Lu})${WORD}){0,3}`;
const QUOTED_NAME = `${WORD}(?: ${WORD}){0,7}`;
/** A path does not begin inside a word, an address or a closing tag, but may after an escape. */
const START = String.raw`(?:(?<![\p{L}\p{N}_.…<>/\\~*)\]}])|(?<=\\[nt]|file://))`;
const posix = (name) => `~?(?:/${name})+/${WORD}`;
const windows = (name) => String.raw`[A-Z]:(?:[\\/]{1,4}${name})+[\\/]{1,4}${WORD}`;
const absolute = (name) => `(?:${posix(name)}|${windows(name)})`;
const PATH = new RegExp(
  [
    `(?<=["'])${absolute(QUOTED_NAME)}(?=["'])`,
    START + absolute(NAME),
    // Of a long value, only the end may be shown.
    `(?<=…["']?)/?${NAME}(?:/${NAME})*/${WORD}`,
  ].join("|"),
  "gu",
);
const ROUTE = /^\/(?:v\d|api)\//;
/** A home folder ends in its user's name at this depth, as `/home/jane` does. */
const HOME_DEPTH = 2;

/** What the model wrote and what the engine made of it, which are never changed. */
const EVIDENCE = [
  ...["text", "tools", "custom_format", "chat_template", "prompt", "message", "result"],
  ...["delta", "event", "held_text", "withheld_suffix", "stack", "moves", "diagram"],
];
/** These hold names of the engine's choosing, which may be any of those above. */
const NAMED_BY_THE_ENGINE = ["changed", "locals"];

/** Each path becomes `…/name`, unless the model's output or the request has it too. */
export function withoutPaths(trace) {
  const scrub = scrubber(JSON.stringify(EVIDENCE.map((key) => trace[key])) + trace.text);
  // A release's source is public, and a plugin's or a checkout's is the user's.
  const isOwnCode = trace.engine.plugin || trace.engine.checkout;
  const kept = new Set([...EVIDENCE, "lines", "new_lines", ...isOwnCode ? [] : ["functions"]]);
  const walk = (value, parent) => {
    if (typeof value === "string") return /[\\/]/.test(value) ? scrub(value) : value;
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map((each) => walk(each));
    return Object.fromEntries(
      Object.entries(value).map(([key, each]) => {
        if (NAMED_BY_THE_ENGINE.includes(parent)) return [scrub(key), walk(each)];
        const isProse = key === "message" && typeof each === "string";
        return [key, kept.has(key) && !isProse ? each : walk(each, key)];
      }),
    );
  };
  return walk(trace);
}

function scrubber(evidence) {
  const replacements = new Map();
  const replacement = (path) => {
    // A long value is shortened in its middle, and a sentence may end right after a path.
    const pieces = path.replace(/\.$/, "").split(/…|\.{3}/);
    const isKnown = (piece) =>
      [piece, piece.replace(/\\+/g, "\\\\")].some((spelling) => evidence.includes(spelling));
    if (ROUTE.test(path) || pieces.every(isKnown)) return path;
    const [, ...names] = path.split(/[\\/]+/);
    return names.length > HOME_DEPTH ? `…/${names.at(-1)}` : "…";
  };
  return (text) =>
    text.replace(PATH, (path) => {
      if (!replacements.has(path)) replacements.set(path, replacement(path));
      return replacements.get(path);
    });
}
