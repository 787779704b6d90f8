/** Traces for the tests of the page's model. */

/** A frozen trace, which no release changes. */
export function frozen(name) {
  return JSON.parse(Deno.readTextFileSync(new URL(`../frozen/${name}`, import.meta.url)));
}

/** A trace that passes each chunk on as content, and then has its final flush. */
export function traceOf(chunks, more = {}) {
  let end = 0;
  const steps = chunks.map((content) => ({ end: end += [...content].length, delta: { content } }));
  return {
    engine: { name: "builtin", version: "0" },
    text: chunks.join(""),
    format: "hermes",
    notes: [],
    steps: [...steps, { end }],
    ...more,
  };
}
