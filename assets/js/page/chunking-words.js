/** The page's words for a chunking, which a trace spells as the command line does. */

const CHUNKINGS = new Map([
  ["markers", (size) => `markers whole, by ${size}`],
  ["chars", (size) => size === "1" ? "every character" : `every ${size} characters`],
  ["tokens", (size) => size === "1" ? "every token" : `every ${size} tokens`],
  ["random", (seed) => `at random, seed ${seed}`],
  ["cuts", () => "by hand"],
  ["recorded", () => "as recorded"],
  ["whole", () => "as one chunk"],
]);

/** It follows the word "cut". */
export function chunkingInWords(chunking) {
  const [kind, argument] = chunking.split(":");
  return CHUNKINGS.get(kind)?.(argument) ?? chunking;
}
