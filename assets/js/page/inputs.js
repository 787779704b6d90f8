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
  chat_template: "",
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
  stream: null, // `{notes, isReplay, fault}` if the source was recorded from a live stream.
  saved: null, // If the source is a saved trace: shown as "stored", or run "again".
  report: "", // Set once the server has said that the source is a bug report, as in report.js.
  brought: [], // The lasting settings that came with the text, and that the user has not changed.
  // It has `source` too if the text is a lesson's or a sample, and so none of the user's.
});

export const TEXTS = ["source", "tools", "definition", "chat_template"];

/** Whether stored `values` have their texts. Those of before chat templates lack that one. */
export function hasTexts(values) {
  return TEXTS.every((name) => typeof { chat_template: "", ...values }[name] === "string");
}

/** The fields of the server's `Settings`. */
export const SETTINGS = Object.keys(BLANK_INPUTS).filter((key) =>
  !["source", "definition", "stream", "saved", "report", "brought"].includes(key)
);

/** The inputs as the server takes them: `source` and the fields of `Settings`. */
export function requestFor(value) {
  const inputs = withSavedSettings(value);
  return {
    source: inputs.source,
    ...Object.fromEntries(SETTINGS.map((key) => [key, inputs[key]])),
    format: inputs.format === OWN ? inputs.definition : inputs.format,
    tools: inputs.tools.trim() ? inputs.tools : null,
    chat_template: inputs.chat_template.trim() ? inputs.chat_template : null,
    tokenizer: (cutsByTokens(inputs) || holdsTokenIds(inputs)) && inputs.tokenizer || null,
  };
}

/** The server opens a saved trace as stored under the exact defaults, and under nothing else. */
export function withSavedSettings(inputs) {
  const { source, definition, saved, chunking, raw } = inputs;
  if (saved === "stored") return { ...BLANK_INPUTS, source, definition };
  return saved && !raw ? { ...inputs, chunking: chunking ?? "recorded" } : inputs;
}

/** The change that runs a saved trace again. It does nothing to other inputs. */
export function runningAgain({ saved }) {
  return { saved: saved && "again" };
}

/** All of the inputs, with blanks for those that `values` lacks, and without its other keys. */
export function completed(values) {
  const entries = Object.entries(BLANK_INPUTS).map(([key, blank]) => [key, values[key] ?? blank]);
  return Object.fromEntries(entries);
}

/** The texts and settings in which two values of the inputs differ. */
export function differences(a, b) {
  const keys = ["source", "definition", "saved", ...SETTINGS].filter((key) => a[key] !== b[key]);
  return (a.report ?? "") === (b.report ?? "") ? keys : [...keys, "report"];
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

/**
 * Watchers get the new value and its cause: `"typing"`, `"choice"`, `"replace"`, `"update"` or
 * `"load"`. The history is one of them, so no change can pass it by.
 */
export class Inputs {
  value = BLANK_INPUTS;
  #watchers = [];
  #amend;

  /** `amend(before, after, cause)` has the last word on each change that the user makes. */
  constructor(amend) {
    this.#amend = amend;
  }

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** A change that may be followed at once by another. */
  type(patch) {
    this.#change(patch, "typing");
  }

  choose(patch) {
    this.#change(patch, "choice");
  }

  /** A change that takes the place of what was there, which stays in the history. */
  replace(patch) {
    this.#change(patch, "replace");
  }

  /** What the page has learned of the run, which is no change of the user's. */
  update(patch) {
    this.#set({ ...this.value, ...patch }, "update");
  }

  /** Replace everything. Watchers also get `origin`, which says where the values come from. */
  load(values, origin = {}) {
    this.#set(completed(values), "load", origin);
  }

  #change(patch, cause) {
    this.#set(this.#amend(this.value, { ...this.value, ...patch }, cause), cause);
  }

  #set(value, cause, origin) {
    this.value = value;
    for (const watcher of this.#watchers) watcher(value, cause, origin);
  }
}
