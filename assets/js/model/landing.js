/** Which step to show when a new trace arrives. */

/** Where an example has most to show: its leading finding, or else the middle of its deepest stack. */
export function mostTellingStep(run) {
  if (run.findings.length) return (run.findings[run.trace.leading_finding] ?? run.findings[0]).step;
  const now = {};
  const scores = run.steps.map((step) => {
    if ("stack" in step) now.stack = step.stack;
    if ("withheld_suffix" in step) now.withheld = step.withheld_suffix;
    return now.withheld && step.delta ? (now.stack?.length ?? 0) + now.withheld.length : 0;
  });
  const best = scores.reduce((a, b) => Math.max(a, b));
  const candidates = scores.flatMap((score, index) => (score === best ? [index] : []));
  return best ? candidates[candidates.length >> 1] : run.last;
}

/** The same place in the text if all that was read is unchanged, and otherwise the result. */
export function samePlace(cursor, run) {
  if (!cursor.run || cursor.atEnd) return run.last;
  const { end } = cursor.run.steps[cursor.index];
  if (cursor.run.text.slice(0, end) !== run.text.slice(0, end)) return run.last;
  return run.steps[cursor.index]?.end === end ? cursor.index : run.stepReading(end - 1);
}
