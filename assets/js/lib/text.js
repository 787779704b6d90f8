/** Showing text: counts, shortening, and marks for characters that have no shape. */

import { h } from "./dom.js";

/** The most UTF-16 units that one box shows, so that a step costs the same on any input. */
export const SHOWN_UNITS = 2000;

const SIGNS = { " ": "·", "\n": "↵", "\t": "→", "\r": "␍" };
const SHAPELESS = /^[\p{Cc}\p{Cf}\p{Cs}\p{Z}]$/u;
const EASILY_MISSED = /(\p{Cc}|\p{Bidi_Control}|^ | $)/u;
const NUMBERS = new Intl.NumberFormat("en");

export function withCommas(number) {
  return NUMBERS.format(number);
}

export function counted(count, noun) {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function codePointNames(text) {
  const name = (character) =>
    `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  return Array.from(text, name).join(" ");
}

/** The sign that stands for a blank or invisible character, or `null` for one that shows itself. */
export function signFor(character) {
  return SIGNS[character] ?? (SHAPELESS.test(character) ? "▫" : null);
}

/** The end of `text`, at most `units` long, never starting inside a surrogate pair. */
export function tail(text, units = SHOWN_UNITS) {
  return text.length <= units ? text : text.slice(-units).replace(/^[\udc00-\udfff]/u, "");
}

/**
 * Nodes whose text is `text` verbatim, or its end when it is long. CSS draws the signs for control
 * characters and edge spaces, and the ellipsis, so copying the nodes copies only the text.
 */
export function visible(text) {
  const shown = tail(text);
  const mark = (
    piece,
    i,
  ) => (i % 2 ? h("span.blank", { "data-sign": signFor(piece) }, piece) : piece);
  return [elision(text.slice(0, text.length - shown.length)), shown.split(EASILY_MISSED).map(mark)];
}

/** A button that stands for the `hidden` start of a text, and turns into it when pressed. */
export function elision(hidden) {
  if (!hidden) return null;
  const onclick = ({ target }) => {
    target.closest("[tabindex]").focus({ preventScroll: true });
    target.replaceWith(hidden);
  };
  const label = "Show the earlier text";
  return h("button.elision", { type: "button", "aria-label": label, title: label, onclick });
}
