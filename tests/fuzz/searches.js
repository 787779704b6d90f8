/** Fuzzes the page's searches. Run as `deno run tests/fuzz/searches.js SECONDS`. */

import { checkSearches } from "../js/search-promises.js";

const end = Date.now() + 1000 * Number(Deno.args[0]);
let tried = 0;
for (; Date.now() < end; tried++) {
  const seed = 1 + Math.floor(Math.random() * 2 ** 30);
  try {
    checkSearches(seed);
  } catch (cause) {
    throw new Error(`Seed ${seed} breaks a promise.`, { cause });
  }
}
console.log(`searches: ${tried} inputs`);
