/** Dividing a stretch of the input into the cells that the tape draws. */

const GRAPHEMES = new Intl.Segmenter("en", { granularity: "grapheme" });
const ASCII = /^\p{ASCII}*$/u;

/**
 * One cell for each grapheme from `start` to `end`, each inside one step's chunk. When a cut falls
 * inside a grapheme, its first cell shows all of it and the others are marked `continues`, so that
 * an emoji stays readable.
 */
export function* cells(run, start, end) {
  let offset = start;
  for (const grapheme of graphemes(run.text.slice(start, end))) {
    const graphemeEnd = offset + (grapheme.length === 1 ? 1 : Array.from(grapheme).length);
    for (let continues = false; offset < graphemeEnd; continues = true) {
      const step = run.stepReading(offset);
      const cellEnd = step === run.last ? graphemeEnd : Math.min(graphemeEnd, run.steps[step].end);
      yield { step, start: offset, end: cellEnd, grapheme, continues };
      offset = cellEnd;
    }
  }
}

function* graphemes(text) {
  if (ASCII.test(text)) return yield* text; // The same, and several times quicker.
  for (const { segment } of GRAPHEMES.segment(text)) {
    if (segment === "\r\n") yield* segment;
    else yield segment;
  }
}
