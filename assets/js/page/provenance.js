/** Which engine made the trace on show, and how its text was cut. */

import { fill, h } from "../lib/dom.js";
import { chunkingInWords } from "./chunking-words.js";

export function provenance(cursor) {
  const engine = h("div", { "data-testid": "engine" });
  const chunking = h("div", { "data-testid": "chunking-used" });
  cursor.watchRun(({ trace, parsedByServer, servedWithTokens }) => {
    const { name, version } = trace.engine;
    if (parsedByServer || servedWithTokens) fill(engine, "parsed by ", h("b", {}, "the server"));
    else fill(engine, "engine ", h("b", {}, `${name} ${version}`));
    fill(chunking, "cut ", h("b", {}, chunkingInWords(trace.chunking)));
  });
  return h("div.provenance", {}, engine, chunking);
}
