/** What the key under the caret means, and which keys may stand there, from the JSON Schema. */

import { maybeKeyAt, pathOf } from "./places.js";

/** `{path, description, choices, holder, more}`, where `more` are the keys that `holder` lacks. */
export function helpAt(schema, keys, offset) {
  const names = maybeKeyAt(keys, offset)?.names ?? [];
  const within = (path) =>
    keys.filter((key) => key.names.length === path.length + 1 && startsWith(key.names, path));
  const levels = [variantsOf(schema, within([]))];
  let [described, own] = [null, []];
  for (const [depth, name] of names.entries()) {
    const all = depth ? alternativesOf(own) : [schema];
    const inner = (options) => options.flatMap((each) => childOf(each, name) ?? []);
    const isSelector = inner(all).some((each) => "const" in each);
    own = inner(isSelector ? all : levels.at(-1));
    described = typeof name === "number" ? described : own[0]?.description;
    levels.push(own.flatMap((each) => variantsOf(each, within(names.slice(0, depth + 1)))));
  }
  const depth = levels.findLastIndex((options) => options.some((each) => each.properties));
  const present = within(names.slice(0, depth)).map((key) => key.names.at(-1));
  return {
    path: pathOf(names),
    description: described ?? "",
    choices: alternativesOf(own).flatMap((each) => each.enum ?? each.const ?? []),
    holder: pathOf(names.slice(0, depth)),
    more: sharedKeys(levels[depth]).filter((name) => !present.includes(name) && name[0] !== "$"),
  };
}

function startsWith(names, path) {
  return path.every((name, i) => names[i] === name);
}

function alternativesOf(schemas) {
  return schemas.flatMap((each) => (each.anyOf ? alternativesOf(each.anyOf) : each))
    .filter(({ type }) => type !== "null");
}

/** The alternative that one of the `children` selects, as `syntax` does, or else all of them. */
function variantsOf(schema, children) {
  const all = alternativesOf([schema]);
  const isSelected = ({ properties }) =>
    children.some(({ names, value }) => value && properties?.[names.at(-1)]?.const === value);
  return all.some(isSelected) ? all.filter(isSelected) : all;
}

function childOf({ properties, additionalProperties, items }, name) {
  if (typeof name === "number") return items;
  return properties && Object.hasOwn(properties, name)
    ? properties[name]
    : additionalProperties || undefined;
}

function sharedKeys(options) {
  const lists = options.map(({ properties }) => Object.keys(properties ?? {}));
  return lists[0].filter((name) => lists.every((list) => list.includes(name)));
}
