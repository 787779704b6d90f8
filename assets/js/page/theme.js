/** Light and dark. The body gets `dark` from the system, and a choice made here overrides it. */

import { iconButton } from "../lib/icons.js";
import { recall, remember } from "./storage.js";

export function themeButton() {
  const chosen = recall("dark");
  if (chosen !== null) document.body.classList.toggle("dark", chosen);
  const toggle = () => remember("dark", document.body.classList.toggle("dark"));
  return iconButton("theme", "Switch between light and dark", toggle);
}
