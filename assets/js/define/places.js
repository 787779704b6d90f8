/** Where a definition's keys stand in its text, and where a mistake's message points. */

/** Any text can be cut into these, so the keys before a syntax error are still found. */
const TOKEN = /"(?:[^"\\\n]|\\.)*"?|[{}[\],:]|[^\s{}[\],:"]+/g;
/** The server refuses a definition that nests less deeply than this. */
const MAX_DEPTH = 600;
const SYNTAX_ERROR = /^Invalid JSON in .*?: (.*) \(line (\d+), column (\d+)\)\.$/s;
const KEY_MISTAKE = /^In the format's definition, (['"])(.*?)\1 (.*)$/s;

/**
 * `{names, start, end, valueEnd, value}` for each key and each list's entry, in the order of the
 * text. `names` lead to it, `start` and `end` are those of the key, and `value` is its first token.
 */
export function keysIn(text) {
  const [keys, open] = [[], []];
  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    const end = start + token.length;
    const inside = open.at(-1);
    if (token === ",") {
      if (inside) inside.key = null;
    } else if (token === "}" || token === "]") {
      const { owner } = open.pop() ?? {};
      if (owner) owner.valueEnd = end;
    } else if (token !== ":") {
      const isNew = inside && !inside.key;
      if (isNew) {
        const name = inside.isList ? inside.count++ : unquoted(token);
        keys.push(inside.key = { names: [...inside.owner?.names ?? [], name], start, end });
      }
      const key = inside?.key;
      if (key) key.valueEnd = end;
      if (key && (inside.isList || !isNew)) key.value ??= unquoted(token);
      if (token !== "{" && token !== "[") continue;
      if (key) key.valueEnd = text.length; // Until it is closed.
      if (open.push({ owner: key, isList: token === "[", count: 0 }) > MAX_DEPTH) break;
    }
  }
  return keys;
}

function unquoted(token) {
  try {
    return token.startsWith('"') ? JSON.parse(token) : token;
  } catch {
    return token.slice(1);
  }
}

/** As the server's messages write it, such as `answers[0].open`. */
export function pathOf(names) {
  const part = (name, i) => (typeof name === "number" ? `[${name}]` : i ? `.${name}` : name);
  return names.map(part).join("");
}

/** The innermost of `keys` that holds the offset. */
export function maybeKeyAt(keys, offset) {
  return keys.findLast(({ start, valueEnd }) => start <= offset && offset <= valueEnd);
}

/** `{start, end, line, brief}` for the server's `message` about `text`. Lines count from 1. */
export function placeOfMistake(text, message) {
  const syntax = SYNTAX_ERROR.exec(message);
  const [, , path, problem = message] = KEY_MISTAKE.exec(message) ?? [];
  const key = path !== undefined && maybeKeyNamed(keysIn(text), path, problem);
  const first = syntax ? offsetOf(text, +syntax[2], +syntax[3]) : Math.max(text.search(/\S/), 0);
  const { start, end } = key || { start: first, end: first + 1 };
  const isHere = path === undefined || (key && pathOf(key.names).startsWith(path));
  const brief = syntax?.[1] ?? `${isHere ? "" : `${path} `}${problem.split(". ")[0]}`;
  return { start, end, line: text.slice(0, start).split("\n").length, brief };
}

/**
 * The key at `path`, or the one inside it that `problem` quotes. For a key that is missing or
 * inherited, the nearest that would hold it. Of two keys with one name, JSON keeps the later.
 */
function maybeKeyNamed(keys, path, problem) {
  const leadsThere = (own) => path === own || [".", "["].some((by) => path.startsWith(own + by));
  const holders = keys.filter(({ names }) => leadsThere(pathOf(names)));
  const holder = holders.sort((a, b) => a.names.length - b.names.length).at(-1);
  const isQuoted = ({ names, start }) =>
    holder.start < start && start < holder.valueEnd && problem.includes(`'${names.at(-1)}'`);
  return holder && (pathOf(holder.names) === path && keys.findLast(isQuoted) || holder);
}

/** The server counts columns in code points. */
function offsetOf(text, line, column) {
  const lines = text.split("\n");
  const before = [
    ...lines.slice(0, line - 1),
    [...lines[line - 1] ?? ""].slice(0, column - 1).join(""),
  ];
  return before.join("\n").length;
}
