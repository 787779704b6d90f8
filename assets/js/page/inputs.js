/** What the user has typed and chosen. */

import { cutsByTokens, holdsTokenIds } from "./tokenizer.js";

export const AUTO = "auto";
/** As the format, stands for the `definition`, which is kept while another format is in use. */
export const OWN = "own";

export const BLANK_INPUTS = Object.freeze({
  source: "",
  format: AUTO,
  definition: "",
  tools: "",
  starts_in_reasoning: null,
  finish_reason: null,
  chunking: null,
  tokenizer: "",
  raw: false,
  engine: "builtin",
  tool_parser: null,
  reasoning_parser: null,
  reparse: false,
  cut_after: null,
  capture: null,
  skip_special_tokens: null,
  stream: null, // `{notes, isReplay, settings}` if the source was recorded from a live stream.
});

/** The inputs as the server takes them: `source` and the fields of `Settings`. */
export function requestFor({ definition, stream: _, ...inputs }) {
  // A blank is sent as `null`, since a saved trace opens as stored only under the exact defaults.
  return {
    ...inputs,
    format: inputs.format === OWN ? definition : inputs.format,
    tools: inputs.tools.trim() ? inputs.tools : null,
    tokenizer: (cutsByTokens(inputs) || holdsTokenIds(inputs)) && inputs.tokenizer || null,
  };
}

/** `after`, less the choices that were about a text, or chunks, that it no longer has. */
export function dropOutdated(before, after) {
  const changed = (key) => before[key] !== after[key];
  return {
    ...after,
    ...(changed("source") && { reparse: false }),
    ...(["source", "raw"].some(changed) && { capture: null }),
    ...(changed("capture") && { reparse: false, cut_after: null }),
    ...(["source", "raw", "chunking", "tokenizer", "reparse"].some(changed) && { cut_after: null }),
  };
}

/** The change that picks an engine. Parsers' names belong to one engine, so they start afresh. */
export function withEngine(engine) {
  return { engine, tool_parser: null, reasoning_parser: null };
}

/** Watchers get the new value and its cause: `"typing"`, `"choice"` or `"load"`. */
export class Inputs {
  value = BLANK_INPUTS;
  #watchers = [];
  #amend;

  /** `amend(before, after)` has the last word on each change that the user makes. */
  constructor(amend) {
    this.#amend = amend;
  }

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** A change that may be followed at once by another. */
  type(patch) {
    this.#set(this.#amend(this.value, { ...this.value, ...patch }), "typing");
  }

  choose(patch) {
    this.#set(this.#amend(this.value, { ...this.value, ...patch }), "choice");
  }

  /** Replace everything, ignoring keys that are not inputs. */
  load(values) {
    const entries = Object.entries(BLANK_INPUTS).map(([key, blank]) => [key, values[key] ?? blank]);
    this.#set(Object.fromEntries(entries), "load");
  }

  #set(value, cause) {
    this.value = value;
    for (const watcher of this.#watchers) watcher(value, cause);
  }
}
