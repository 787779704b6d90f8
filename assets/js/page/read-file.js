/** Reading an uploaded file in the browser, so that the server never stores it. */

import { exceeds, limitFor, overLimit } from "./sizes.js";

export class FileProblem extends Error {}

/** Enough to tell a saved trace from other input, in any encoding. */
const HEAD_BYTES = 1024;

// UTF-32 comes first because its little-endian mark begins with UTF-16's.
const MARKS = [
  { mark: [0xff, 0xfe, 0, 0], name: "UTF-32", decode: (bytes) => decodeUtf32(bytes, true) },
  { mark: [0, 0, 0xfe, 0xff], name: "UTF-32", decode: (bytes) => decodeUtf32(bytes, false) },
  { mark: [0xff, 0xfe], name: "UTF-16", decode: decoder("utf-16le") },
  { mark: [0xfe, 0xff], name: "UTF-16", decode: decoder("utf-16be") },
  { mark: [], name: "UTF-8", decode: decoder("utf-8") },
];

/** The file's text without its byte order mark, and with every carriage return. */
export async function readTextFile(file, key, limits) {
  const limit = limitFor(key, asciiOf(await bytesOf(file, HEAD_BYTES)), limits);
  const tooLarge = new FileProblem(overLimit(file.name, limit));
  if (file.size > Math.max(limit, limits.max_file_bytes)) throw tooLarge;
  const text = decodeText(await bytesOf(file, file.size), file.name);
  if (exceeds(text, limit)) throw tooLarge;
  return text;
}

async function bytesOf(file, count) {
  const buffer = await file.slice(0, count).arrayBuffer().catch(() => {
    throw new FileProblem(`${file.name} cannot be read.`);
  });
  return new Uint8Array(buffer);
}

/** What is left without a byte order mark, and without the padding of UTF-16 and UTF-32. */
function asciiOf(bytes) {
  return new TextDecoder().decode(bytes.filter((byte) => byte > 0 && byte < 0x80));
}

function decodeText(bytes, fileName) {
  const { name, decode } = MARKS.find(({ mark }) => mark.every((byte, i) => bytes[i] === byte));
  const refusal = (what) => new FileProblem(`${fileName} ${what}. Give the text as UTF-8.`);
  if (name === "UTF-8" && bytes.includes(0)) {
    throw refusal("holds NUL bytes, so it is binary or UTF-16 without a byte order mark");
  }
  try {
    return decode(bytes);
  } catch {
    throw refusal(`is not ${name} text: it is binary or in another encoding`);
  }
}

function decoder(label) {
  return (bytes) => new TextDecoder(label, { fatal: true }).decode(bytes);
}

function decodeUtf32(bytes, littleEndian) {
  const view = new DataView(bytes.buffer);
  let text = "";
  for (let at = 4; at < bytes.length; at += 4) {
    text += String.fromCodePoint(view.getUint32(at, littleEndian));
  }
  return text;
}
