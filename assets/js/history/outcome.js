/** How a run went, in the few words that the history keeps of it. */

const LINE_LENGTH = 160;

/** The start of `text` on one line. */
export function lineOf(text) {
  return text.trimStart().slice(0, 4 * LINE_LENGTH).replace(/\s+/g, " ").slice(0, LINE_LENGTH);
}

/** The line is the model's output, which says more than the start of a log or a trace does. */
export function outcomeOf(run, engines) {
  if (!run) return { refused: true };
  const { text, format, engine, verdict } = run.trace;
  return {
    line: lineOf(text) || undefined,
    format,
    engine: run.parsedByServer || run.servedWithTokens
      ? "the server"
      : engines.title(engines.keyOf(engine)),
    verdict,
    findings: run.findings.length,
  };
}
