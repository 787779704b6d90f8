/** Inputs as a URL fragment: `#v1.` or `#v2.`, then its JSON, deflated, in base64url. No server sees it. */

import { exceeds, isSavedTrace, megabytes } from "../page/sizes.js";
import { maybeReadFields, writeFields } from "./fields.js";

/** Only a link with a chat template has version 2. A page that reads 1 would drop it unsaid. */
const VERSIONS = [1, 2];
/** Chromium opens no address over 2 MiB. This leaves room for what stands before the fragment. */
const MAX_FRAGMENT = 2_000_000;
/** JSON's escapes, the tools and a definition come on top of the text itself. */
const JSON_BYTES_A_TEXT_BYTE = 4;
const FRAGMENT = /^#v(\d+)\.(.*)$/s;
const DAMAGED = "This link is damaged or cut short, so it cannot be opened. Ask for it again.";

export class LinkProblem extends Error {}

/** The address's link as `{inputs, step}` or `{problem}`, or `{}` if it has none. */
export async function takeLink(maxTextBytes) {
  const { hash, pathname, search } = location;
  if (!FRAGMENT.test(hash)) return {};
  // Otherwise a reload would open the link again, over whatever the user has changed since.
  history.replaceState(null, "", pathname + search);
  try {
    return await readLink(hash, maxTextBytes);
  } catch (error) {
    if (!(error instanceof LinkProblem)) throw error;
    return { problem: error.message };
  }
}

/** Throws `LinkProblem` in place of making a link that would not open. */
export async function writeLink(inputs, maxTextBytes) {
  const overLimit = (what) =>
    new LinkProblem(`${what} is over the limit of ${megabytes(maxTextBytes)} for a link.`);
  if (exceeds(inputs.source, maxTextBytes)) {
    throw overLimit(isSavedTrace(inputs.source) ? "This saved trace" : "The input");
  }
  const json = JSON.stringify(writeFields(inputs));
  if (exceeds(json, JSON_BYTES_A_TEXT_BYTE * maxTextBytes)) {
    throw overLimit("With its escapes, tools, template and cuts, the input");
  }
  const deflated = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > MAX_FRAGMENT) {
    const size = megabytes(base64.length);
    throw new LinkProblem(`The link would take ${size}, which is more than a browser opens.`);
  }
  const version = inputs.chat_template ? 2 : 1;
  return `#v${version}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Throws `LinkProblem`. */
async function readLink(fragment, maxTextBytes) {
  const [, version, data] = FRAGMENT.exec(fragment);
  if (!VERSIONS.includes(Number(version))) {
    throw new LinkProblem(`This link has version ${version}, and this release reads 1 and 2.`);
  }
  const tooLarge = new LinkProblem(
    `This link holds more than the limit of ${megabytes(maxTextBytes)}, so it was not opened.`,
  );
  let values;
  try {
    values = JSON.parse(await inflate(data, JSON_BYTES_A_TEXT_BYTE * maxTextBytes, tooLarge));
  } catch (error) {
    throw error === tooLarge ? error : new LinkProblem(DAMAGED);
  }
  const read = maybeReadFields(values);
  if (!read) throw new LinkProblem(DAMAGED);
  if (exceeds(values.source ?? "", maxTextBytes)) throw tooLarge;
  return read;
}

/** Stops as soon as the output passes `maxBytes`, however far it would go on. */
async function inflate(data, maxBytes, tooLarge) {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const stream = new DecompressionStream("deflate");
  const reader = inSlices(bytes).pipeThrough(stream).getReader();
  const pieces = [];
  for (let size = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > maxBytes) throw tooLarge;
    pieces.push(read.value);
  }
  return new Blob(pieces).text();
}

/** A slice inflates all at once, to at most about a thousand times its size. */
function inSlices(bytes, size = 1024) {
  let start = 0;
  return new ReadableStream({
    pull(controller) {
      if (start >= bytes.length) controller.close();
      else controller.enqueue(bytes.subarray(start, start += size));
    },
  });
}
