import { h } from "../lib/dom.js";
import { copyButton } from "../lib/export.js";

/** The flags that have an engine parse a format, ready to copy. */
export function serverFlags(engine, format, text) {
  const value = text ? h("code", {}, text) : h("span.muted", {}, "has no parser for it");
  const copy = text && copyButton(value, `Copy the ${engine} flags for ${format}`);
  return h("div.flags", {}, h("span.tag", {}, engine), value, copy);
}
