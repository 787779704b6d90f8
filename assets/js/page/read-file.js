/** Reading a file that the user brings. The server turns its bytes into text, and keeps neither. */

import { decode, NO_ANSWER } from "./server.js";
import { exceeds, limitFor, overLimit } from "./sizes.js";

export class FileProblem extends Error {}

/** Enough to tell a saved trace from other input, in any encoding. */
const HEAD_BYTES = 1024;

/** The file's text, for `key` of the inputs. A file too large to hold such a text is never sent. */
export async function readTextFile(file, key, limits) {
  const limit = limitFor(key, await asciiAtStart(file), limits);
  const tooLarge = new FileProblem(overLimit(file.name, limit));
  if (file.size > Math.max(limit, limits.max_file_bytes)) throw tooLarge;
  const { text, error } = await decode(file).catch(() => ({ error: NO_ANSWER }));
  if (error) throw new FileProblem(error);
  if (exceeds(text, limit)) throw tooLarge;
  return text;
}

/** What is left without a byte order mark, and without the padding of UTF-16 and UTF-32. */
async function asciiAtStart(file) {
  const head = await file.slice(0, HEAD_BYTES).arrayBuffer().catch(() => {
    throw new FileProblem(`${file.name} cannot be read.`);
  });
  return String.fromCharCode(...new Uint8Array(head).filter((byte) => byte > 0 && byte < 0x80));
}
