/** Which character of a run's text a place in the paste stands for. */

// A string, with its colon if it is a key. An escaped quote is passed over: were each to start a
// string that never closes, the time would be quadratic.
const STRING = /\\.|(?:"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'):?/g;
const ESCAPE = /\\(?:u[0-9a-fA-F]{4}|.)/g;
const CUT_ESCAPE = /(?<!\\)((?:\\\\)*)\\(?:u[0-9a-fA-F]{0,3})?$/;

/**
 * The UTF-16 unit of `text` that stands at `place` in `paste`, or `null` if there is none. The paste
 * may hold the text as it is, or in quoted pieces, as a list of chunks or a server's events do.
 */
export function unitInText(paste, place, text) {
  const start = paste.indexOf(text);
  const unit = start < 0 ? unitInPieces(paste, place, text) : place - start;
  return unit !== null && unit >= 0 && unit < text.length ? unit : null;
}

/** A place between two pieces stands for the start of the next one on its line. */
function unitInPieces(paste, place, text) {
  let [read, unit] = [0, null];
  let isPast = false;
  for (const { 0: quoted, index } of paste.matchAll(STRING)) {
    const piece = quoted.endsWith(":") ? "" : unescaped(quoted.slice(1, -1));
    if (!piece || !text.startsWith(piece, read)) continue;
    if (!isPast && place < index + quoted.length) {
      isPast = true;
      const before = paste.slice(index + 1, place).replace(CUT_ESCAPE, "$1");
      const isNear = !paste.slice(place, index).includes("\n");
      if (isNear) unit = read + Math.min(unescaped(before).length, piece.length - 1);
    }
    read += piece.length;
  }
  return read === text.length ? unit : null;
}

function unescaped(body) {
  const meaning = (escape) =>
    /^\\(?:u....|[bfnrt])/.test(escape) ? JSON.parse(`"${escape}"`) : escape[1];
  return body.replace(ESCAPE, meaning);
}
