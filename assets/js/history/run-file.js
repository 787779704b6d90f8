/** A run as a file: the fields of a link as plain JSON, with its name and what its stream said. */

import { TEXTS, withSavedSettings } from "../page/inputs.js";
import { FileProblem } from "../page/read-file.js";
import { exceeds, limitFor, overLimit } from "../page/sizes.js";
import { maybeReadFields, writeFields } from "../share/fields.js";

const VERSION = 1;
const START = /^\s*\{\s*"chunkscope_run":/;
const HEAD_BYTES = 64;
/** A saved trace in it is quoted as JSON, which at most doubles it. */
const FILE_BYTES_A_TRACE_BYTE = 2;

/** The start of the text is enough to tell. */
export function isRunFile(text) {
  return START.test(text);
}

export function writeRunFile({ inputs, name, step }) {
  const fields = writeFields({ ...withSavedSettings(inputs), step });
  const run = { chunkscope_run: VERSION, name, ...fields, stream: inputs.stream ?? undefined };
  const stem = name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "run";
  return { name: `${stem}.chunkscope.json`, text: `${JSON.stringify(run, null, 1)}\n` };
}

/** The text of a run's file as the page wrote it, which may be longer than any other input. */
export async function maybeRunText(file, limits) {
  if (!isRunFile(await file.slice(0, HEAD_BYTES).text().catch(() => ""))) return null;
  const limit = FILE_BYTES_A_TRACE_BYTE * limits.max_trace_bytes;
  if (file.size > limit) throw new FileProblem(overLimit(file.name, limit));
  return file.text();
}

/** `{inputs, step, name}`. Throws `FileProblem`. */
export function readRunFile(text, limits) {
  const damaged = new FileProblem("This is a run from the history, but it is cut off or damaged.");
  let values;
  try {
    values = JSON.parse(text);
  } catch {
    throw damaged;
  }
  if (values.chunkscope_run !== VERSION) {
    throw new FileProblem(`This run is not of version ${VERSION}, which this release reads.`);
  }
  const { name = "", stream = null } = values;
  const read = maybeReadFields(values);
  if (!read || typeof name !== "string" || (stream !== null && !isStream(stream))) throw damaged;
  for (const key of TEXTS) {
    const { [key]: held = "" } = read.inputs;
    const limit = limitFor(key, held, limits);
    if (exceeds(held, limit)) throw new FileProblem(overLimit("A text in this run", limit));
  }
  return { inputs: { ...read.inputs, stream }, step: read.step ?? null, name };
}

function isStream({ notes, fault }) {
  return Array.isArray(notes) && [...notes, fault ?? ""].every((each) => typeof each === "string");
}
