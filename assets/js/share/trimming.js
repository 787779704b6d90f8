/** A trace with less in it. The engine's source is most of a short run, and its attributes of a long one. */

import { Source, WHOLE } from "../model/source.js";

const RAN = ["lines", "new_lines", "frames", "lines_cut", "new_is_unsure"];
/** With no attributes at all, a step would be shown as having changed none. */
const NO_ATTRIBUTES = { "…": "not in the link" };

const without = (object, keys) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
const ranIn = (trace, where) => (where === WHOLE ? trace.code.whole : trace.steps[where]);
const placesOf = (trace, { lines }) => (typeof lines === "number" ? trace.lines[lines] : lines);
const holds = ({ file, line: first, source }) => {
  const end = first + source.split("\n").length;
  return ([name, line]) => name === file && line >= first && line < end;
};

/** `trace`, with the lines that `others` of the same run recorded for more of its steps. */
export function withLinesFrom(trace, others) {
  const twins = trace.code ? others.filter((other) => new Source(trace).add(other)) : [];
  if (!twins.length) return trace;
  const filled = (where) => {
    const own = ranIn(trace, where);
    const twin = twins.find((each) => ranIn(each, where)?.lines !== undefined);
    if (own?.lines !== undefined || !twin) return own;
    const ran = ranIn(twin, where);
    const recorded = Object.entries(ran).filter(([key]) => where === WHOLE || RAN.includes(key));
    return { ...own, ...Object.fromEntries(recorded), lines: placesOf(twin, ran) };
  };
  const all = [trace, ...twins].flatMap(({ code }) => code.functions);
  const functions = [...new Map(all.map((each) => [`${each.file}:${each.line}`, each])).values()];
  return {
    ...trace,
    steps: trace.steps.map((_, index) => filled(index)),
    code: { ...trace.code, functions, whole: filled(WHOLE) },
  };
}

/** Only the source that ran at `step` and where the run went wrong, and perhaps only its frames'. */
export function withKeySource(trace, step, { onlyTelling = false } = {}) {
  if (!trace.code) return trace;
  const { wrong_step, clue_step, whole_is_wrong, whole } = trace.code;
  const wheres = [step, wrong_step, clue_step, whole_is_wrong ? WHOLE : null]
    .filter((where) => where !== null && ranIn(trace, where)?.lines !== undefined);
  const wanted = wheres.map((where) => ranIn(trace, where)).flatMap((ran) =>
    onlyTelling ? (ran.frames ?? []).map(({ file, line }) => [file, line]) : placesOf(trace, ran)
  );
  const functions = trace.code.functions.filter((each) => wanted.some(holds(each)));
  const tests = functions.map(holds);
  const shown = (places) => places?.filter((place) => tests.some((test) => test(place)));
  const trimmed = (ran, where) =>
    wheres.includes(where)
      ? { ...ran, lines: shown(placesOf(trace, ran)), new_lines: shown(ran.new_lines) }
      : without(ran, RAN);
  return {
    ...without(trace, ["lines"]),
    steps: trace.steps.map(trimmed),
    code: { ...trace.code, functions, whole: whole && trimmed(whole, WHOLE) },
  };
}

export function withoutSource(trace) {
  if (!trace.code) return trace;
  const steps = trace.steps.map((step) => without(step, RAN));
  return { ...without(trace, ["code", "lines"]), steps };
}

export function withoutAttributes(trace) {
  const steps = trace.steps.map((step) =>
    step.changed ? { ...step, changed: NO_ATTRIBUTES } : step
  );
  return { ...trace, steps };
}
