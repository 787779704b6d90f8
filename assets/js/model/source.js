/** The engine's source in a trace, and what ran of it for each step (docs/trace-format.md). */

/** Stands for the non-streaming parse where a step's index would. */
export const WHOLE = "whole";

export class Source {
  /** The trace, and then any that were fetched for other steps of the same run. */
  #traces;

  constructor(trace) {
    this.#traces = [trace];
    const { wrong_step = null, clue_step = null, whole_is_wrong = false } = trace.code;
    this.wrongStep = wrong_step;
    this.clueStep = clue_step;
    this.wholeIsWrong = whole_is_wrong;
  }

  /** Take the lines of a second trace. Returns whether it is of the same run, and has any. */
  add(trace) {
    const [own] = this.#traces;
    const isSame = trace.code && trace.text === own.text &&
      trace.steps.length === own.steps.length &&
      trace.engine.name === own.engine.name && trace.engine.version === own.engine.version;
    if (isSame) this.#traces.push(trace);
    return Boolean(isSame);
  }

  /** What ran at a step or in `WHOLE`, or `null` if that was not recorded. */
  at(where) {
    const ranIn = (trace) => (where === WHOLE ? trace.code.whole : trace.steps[where]);
    const trace = this.#traces.find((each) => ranIn(each)?.lines !== undefined);
    if (!trace) return null;
    const ran = ranIn(trace);
    return {
      views: viewsOf(trace, ran),
      isCut: Boolean(ran.lines_cut),
      newIsUnsure: Boolean(ran.new_is_unsure),
      printed: where === WHOLE ? ran.logs ?? [] : [],
    };
  }
}

/**
 * One for each frame, the most telling first, and then one for each other function that ran. Each
 * has the function's `file`, `name`, `first` line and `texts`, and its `lit` and `fresh` lines.
 */
function viewsOf(trace, ran) {
  const lines = typeof ran.lines === "number" ? trace.lines[ran.lines] : ran.lines;
  const [lit, fresh] = [lines, ran.new_lines ?? []].map(byFile);
  const functions = trace.code.functions.filter(({ file }) => lit.has(file)).map((each) => {
    const texts = each.source.split("\n");
    const holds = (line) => line >= each.line && line < each.line + texts.length;
    const own = (places) => new Set(places.get(each.file)?.filter(holds));
    const { file, name, line: first } = each;
    return { file, name, first, texts, holds, lit: own(lit), fresh: own(fresh) };
  }).filter((view) => view.lit.size);
  const framed = (ran.frames ?? []).map((frame) => {
    const around = functions.find(({ file, holds }) => file === frame.file && holds(frame.line));
    const bare = { file: frame.file, first: 0, texts: [], lit: new Set(), fresh: new Set() };
    return { ...(around ?? bare), name: frame.function, frame };
  });
  const others = functions.filter((view) => !framed.some(({ texts }) => texts === view.texts));
  others.sort((a, b) => a.file.localeCompare(b.file) || a.first - b.first);
  return [...framed, ...others];
}

function byFile(places) {
  const files = new Map();
  for (const [file, line] of places) {
    if (!files.has(file)) files.set(file, []);
    files.get(file).push(line);
  }
  return files;
}
