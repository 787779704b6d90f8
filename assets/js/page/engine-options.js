/** The engines and their releases, as the options of a list. */

import { fill, h } from "../lib/dom.js";
import { option } from "./controls.js";

/**
 * Keeps `select` filled, after its `first` options. An engine's releases are listed below the
 * engines: those that are installed and, once it is among `wanted()`, all that could be.
 * Returns the function that selects a key.
 */
export function listEngines(select, engines, { first = [], wanted }) {
  let listed = null;
  const show = (chosen) => {
    const names = wanted().map((key) => engines.plainKey(key));
    for (const name of names) engines.askForReleases(name);
    const groups = engines.keys.filter((key) => key === engines.plainKey(key)).map((key) => [
      `Releases of ${engines.title(key)}`,
      names.includes(key) ? engines.releases(key) : engines.installedReleases(key),
    ]).filter(([, keys]) => keys.length);
    const keys = [...engines.keys, ...groups.flatMap(([, keys]) => keys)];
    // A link or a saved trace may name any engine.
    const others = chosen && !keys.includes(chosen) ? [chosen] : [];
    const content = JSON.stringify([...keys, ...others].map((key) => [key, engines.label(key)]));
    const options = (keys) => keys.map((key) => option(key, engines.label(key)));
    if (content !== listed) {
      fill(
        select,
        first,
        options([...engines.keys, ...others]),
        groups.map(([label, keys]) => h("optgroup", { label }, options(keys))),
      );
    }
    listed = content;
    select.value = chosen;
  };
  engines.watch(() => show(select.value));
  show(first[0]?.value ?? engines.reference);
  return show;
}
