/** Finding formats by name, by an engine's name for them, or by a model's name. */

import { h } from "../lib/dom.js";
import { describes } from "../lib/model-names.js";

/** Longer than any name on the Hub, even with its address. The rest of a query is ignored. */
const MAX_QUERY = 300;

export function formatSearchField(testId, placeholder, oninput) {
  return h("input.search", {
    type: "search",
    placeholder,
    "aria-label": "Search the formats",
    "data-testid": testId,
    autocomplete: "off",
    spellcheck: "false",
    oninput,
  });
}

/**
 * The formats that match `query`, best first: the one of that name, those whose models include it,
 * and those with a name that it is a part of. Case and punctuation do not count.
 */
export function searchFormats(formats, query) {
  const names = query.slice(0, MAX_QUERY).split("/").filter(squeezed);
  if (!names.length) return formats;
  const written = names.toReversed().flatMap((name) => writtenBy(formats, name));
  // With its owner, a name is whole: `microsoft/phi-4` is not the start of Phi-4-mini.
  if (names.length > 1) return [...new Set(written)];
  const wanted = squeezed(names[0]);
  const having = (terms, test) => formats.filter((each) => terms(each).map(squeezed).some(test));
  const allTerms = ({ name, aliases, models }) => [name, ...aliases, ...models.split(",")];
  const best = [
    having(({ name }) => [name], (term) => term === wanted),
    having(({ aliases }) => aliases, (term) => term === wanted),
    written,
    having(allTerms, (term) => term.startsWith(wanted)),
    having(allTerms, (term) => term.includes(wanted)),
  ];
  return [...new Set(best.flat())];
}

/**
 * A fine-tune is named before its base, so the earliest match wins. Then comes the most exact, and
 * then the format that lists the model sooner.
 */
function writtenBy(formats, name) {
  const matches = formats.flatMap((format) =>
    format.models.split(",").flatMap((entry, place) => {
      const match = describes(entry.trim(), name);
      return match ? [{ format, place, ...match }] : [];
    })
  );
  matches.sort((a, b) => a.start - b.start || b.length - a.length || a.place - b.place);
  return matches.map(({ format }) => format);
}

function squeezed(text) {
  return text.toLowerCase().replaceAll("+", "plus").replace(/[^\p{L}\p{N}]/gu, "");
}
