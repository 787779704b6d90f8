"""Rewrites users' JSON Schemas into the plain form that a grammar can enforce.

In that form every `$ref` is `#/$defs/NAME`, there is no `allOf`, an `anyOf` has no constraints
beside it, and every required key is among the `properties`.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..schema import ANY_TYPE, Schema, resolve, shared_types, types_named

DEFINED = "#/$defs/"
# Merging can multiply a schema's size. Real ones have a few thousand parts at most.
MAX_PARTS = 100_000

_DROPPED = {"$defs", "definitions", "$id", "$schema", "$anchor"}
_ONE_SCHEMA = ("items", "additionalProperties", "propertyNames", "unevaluatedProperties")
_SHAPES: dict[str, type] = {"properties": dict, "patternProperties": dict, "$ref": str}
_SHAPES |= dict.fromkeys(("required", "enum", "anyOf", "oneOf", "allOf", "prefixItems"), list)
_COUNTS = ("minItems", "maxItems", "minLength", "maxLength")
_SHAPES |= dict.fromkeys(_COUNTS, int)
_BOUNDS = dict.fromkeys(("minimum", "exclusiveMinimum", "minItems", "minLength"), max)
_BOUNDS |= dict.fromkeys(("maximum", "exclusiveMaximum", "maxItems", "maxLength"), min)
_NOUNS = {dict: "an object", list: "a list", str: "a string", int: "a whole number"}


class _SchemaError(Exception):
    """What is wrong with a schema. `Definitions.adopt` adds whose it is."""


class _ConflictError(_SchemaError):
    """No value fits two schemas that must both hold."""


@dataclass
class Definitions:
    """The targets of the `$ref`s in several schemas, under names that cannot clash."""

    # Properties are put in alphabetical order.
    sort_keys: bool = False
    by_name: dict[str, Schema] = field(default_factory=dict)

    def adopt(self, schema: Schema, what: str) -> Schema:
        """The plain form of `schema`. What it refers to is added to `by_name`."""
        try:
            copy = json.loads(json.dumps(schema, allow_nan=False))
            return _Rewriter(copy, self).run()
        except (_SchemaError, TypeError, ValueError) as error:
            raise ValueError(f"The schema of {what} is unusable: {error}.") from None
        except RecursionError:
            raise ValueError(f"The schema of {what} is too deep, or includes itself.") from None

    def adopt_parameters(self, tool: dict[str, Any]) -> Schema:
        schema, what = {"type": "object", **tool["parameters"]}, f"the tool {tool['name']!r}"
        if "object" not in types_named(schema["type"] or "object"):
            raise ValueError(f'The parameters of {what} must have the type "object".')
        return self.adopt({**schema, "type": "object"}, what)

    def attached_to(self, schema: Schema) -> Schema:
        return {**schema, "$defs": self.by_name} if self.by_name else schema

    def followed(self, schema: Schema) -> Schema:
        while "$ref" in schema:
            schema = self.by_name[schema["$ref"].removeprefix(DEFINED)]
        return schema

    def reserve(self, reference: str) -> str:
        stem = re.sub(r"[^A-Za-z0-9_]", "_", reference.rpartition("/")[2].strip("#")) or "root"
        name = stem
        while name in self.by_name:
            name += f"_{len(self.by_name)}"
        self.by_name[name] = {}
        return name


class _Rewriter:
    def __init__(self, root: Schema, definitions: Definitions) -> None:
        self._root, self._definitions = root, definitions
        self._names: dict[str, str] = {}
        self._pending: list[str] = []
        self._parts = 0

    def run(self) -> Schema:
        schema = self._plain(self._root)
        while self._pending:
            reference = self._pending.pop()
            self._definitions.by_name[self._names[reference]] = self._plain(self._target(reference))
        return schema

    def _plain(self, value: object) -> Schema:
        self._count_part()
        node = _checked(value)
        if node.pop("nullable", None) is True:
            return {"anyOf": [self._plain(node), {"type": "null"}]}
        if "allOf" in node or ("$ref" in node and node.keys() & {"properties", "required"}):
            return self._plain(self._intersection(node))
        if "$ref" in node:
            return {"$ref": DEFINED + self._name(node["$ref"])}
        if options := node.pop("anyOf", None) or node.pop("oneOf", None):
            return {"anyOf": self._possible(node, options)}
        values = [node["const"]] if "const" in node else node.get("enum", [])
        if any(isinstance(value, dict | list) for value in values):
            return {"anyOf": [_exactly(value) for value in values]}
        return self._with_plain_children(node)

    def _possible(self, node: Schema, options: list[object]) -> list[Schema]:
        """Each option with the constraints that stand beside it, unless they rule it out."""
        possible = []
        for option in options:
            with suppress(_ConflictError):
                possible.append(self._plain(_merged(node, _checked(option))))
        if not possible:
            raise _ConflictError("no option fits the constraints beside it, so no value fits")
        return possible

    def _count_part(self) -> None:
        self._parts += 1
        if self._parts > MAX_PARTS:
            raise _SchemaError(f"it expands to more than {MAX_PARTS:,} parts")

    def _intersection(self, node: Schema) -> Schema:
        parts = [_checked(part) for part in node.pop("allOf", [])]
        if len(parts) == 1 and "$ref" not in node:
            return _merged(node, parts[0])
        merged: Schema = {}
        for part in [node, *parts]:
            if "$ref" in part:
                merged = _merged(merged, self._intersection(self._target(part.pop("$ref"))))
            merged = _merged(merged, self._intersection(part) if "allOf" in part else part)
        return merged

    def _with_plain_children(self, node: Schema) -> Schema:
        if isinstance(node.get("items"), list):
            node["prefixItems"] = node.pop("items")
        _leave_open(node)
        if node.get("required") or "properties" in node:
            node["properties"] = {key: self._plain(v) for key, v in self._properties(node).items()}
        if "patternProperties" in node:
            patterns = node["patternProperties"].items()
            node["patternProperties"] = {key: self._plain(value) for key, value in patterns}
        if "prefixItems" in node:
            node["prefixItems"] = [self._plain(item) for item in node["prefixItems"]]
        for keyword in _ONE_SCHEMA:
            if not isinstance(node.get(keyword, True), bool):
                node[keyword] = self._plain(node[keyword])
        return node

    def _properties(self, node: Schema) -> dict[str, object]:
        found = {key: v for key, v in node.get("properties", {}).items() if v is not False}
        for key in node.get("required", []):
            found.setdefault(key, node.get("additionalProperties") or True)
        keys = sorted(found) if self._definitions.sort_keys else found
        return {key: found[key] for key in keys}

    def _name(self, reference: str) -> str:
        if reference not in self._names:
            self._names[reference] = self._definitions.reserve(reference)
            self._pending.append(reference)
        return self._names[reference]

    def _target(self, reference: str) -> Schema:
        """What `reference` points at, once it is known that a chain of them ends."""
        chain = {reference: self._resolved(reference)}
        node = chain[reference]
        while (link := _maybe_alias(node)) is not None:
            if link in chain:
                raise _SchemaError(f"the $ref {link!r} only leads back to itself")
            node = chain[link] = self._resolved(link)
        return chain[reference]

    def _resolved(self, reference: str) -> Schema:
        target = resolve(reference, self._root)
        if target is None:
            raise _SchemaError(f"the $ref {reference!r} points at nothing inside it")
        return _checked(target)


def _leave_open(node: Schema) -> None:
    """Given a constraint but no word on the members, xgrammar would allow only `[]` or `{}`."""
    if node.keys() <= {"type", "title", "description", "default"}:
        return
    kinds = types_named(node.get("type"))
    if "array" in kinds and "prefixItems" not in node:
        node.setdefault("items", True)
    if ("object" in kinds or "required" in node) and "properties" not in node:
        node.setdefault("additionalProperties", "patternProperties" not in node)


def _maybe_alias(node: Schema) -> str | None:
    while len(node.get("allOf", ())) == 1 and "$ref" not in node:
        node = _checked(node["allOf"][0])
    return node.get("$ref")


def _checked(value: object) -> Schema:
    """A copy of one level of a schema, whose keywords have values of the right kind."""
    if value is True:
        return {}
    if not isinstance(value, dict):
        raise _SchemaError(f"{json.dumps(value)[:40]} stands where a schema object should")
    node = {k: v for k, v in value.items() if k not in _DROPPED and (v is not None or k == "const")}
    for keyword, shape in _SHAPES.items():
        if keyword in node and type(node[keyword]) is not shape:
            raise _SchemaError(f'"{keyword}" must be {_NOUNS[shape]}')
    if not all(isinstance(key, str) for key in node.get("required", [])):
        raise _SchemaError('"required" must list strings')
    _check_satisfiable(node)
    if "type" in node:
        node["type"] = _standard_type(node["type"])
    return node


def _check_satisfiable(node: Schema) -> None:
    for keyword in ("enum", "anyOf", "oneOf", "type"):
        if node.get(keyword) == []:
            raise _SchemaError(f'"{keyword}" is empty, so no value fits')
    for low, high in zip(_COUNTS[::2], _COUNTS[1::2], strict=True):
        if not 0 <= node.get(low, 0) <= node.get(high, node.get(low, 0)):
            raise _SchemaError(f'"{low}" must be between 0 and "{high}"')


def _standard_type(name: object) -> object:
    if isinstance(name, list):
        return list(dict.fromkeys(each for item in name for each in _standard_types(str(item))))
    types = _standard_types(name)
    return types if len(types) > 1 else types[0]


def _standard_types(name: object) -> list[str]:
    if types := sorted(types_named(name)):
        return types
    raise _SchemaError(f"{name!r} is not a type. Choose from: {', '.join(sorted(ANY_TYPE))}")


def _merged(first: Schema, second: Schema) -> Schema:
    """What both schemas allow. Of two patterns, formats or the like, the second is kept."""
    merged = first | second
    for keyword in first.keys() & second.keys():
        merged[keyword] = _both(keyword, first[keyword], second[keyword])
        if keyword in ("type", "enum") and not merged[keyword]:
            raise _ConflictError(f'its parts have no "{keyword}" in common, so no value fits')
    return merged


def _both(keyword: str, ours: Any, theirs: Any) -> object:
    if keyword == "type":
        types = sorted(shared_types(map(types_named, (ours, theirs))))
        return types[0] if len(types) == 1 else types
    if keyword == "enum":
        allowed = {json.dumps(value, sort_keys=True) for value in ours}
        return [value for value in theirs if json.dumps(value, sort_keys=True) in allowed]
    if keyword == "required":
        return list(dict.fromkeys(ours + theirs))
    if keyword == "properties":
        shared = {key: _both_schemas(ours[key], theirs[key]) for key in ours if key in theirs}
        return ours | theirs | shared
    if keyword in ("anyOf", "oneOf"):
        if len(ours) * len(theirs) > MAX_PARTS:
            raise _SchemaError(f"it expands to more than {MAX_PARTS:,} parts")
        return [{"allOf": [one, other]} for one in ours for other in theirs]
    if keyword in _ONE_SCHEMA and not (isinstance(ours, list) or isinstance(theirs, list)):
        return _both_schemas(ours, theirs)
    if keyword in _BOUNDS:
        return _BOUNDS[keyword](ours, theirs)
    return theirs


def _both_schemas(ours: object, theirs: object) -> object:
    if ours is False or theirs is False:
        return False
    return theirs if ours == theirs else {"allOf": [ours, theirs]}


def _exactly(value: object) -> Schema:
    """A schema for one value. xgrammar allows no whitespace inside a `const`."""
    if isinstance(value, dict):
        return closed_object({key: _exactly(item) for key, item in value.items()})
    if isinstance(value, list):
        size = {"minItems": len(value), "maxItems": len(value)}
        items = {"prefixItems": [_exactly(item) for item in value]} if value else {}
        return {"type": "array", **items, **size}
    return {"const": value}


def closed_object(properties: dict[str, Schema]) -> Schema:
    """An object with all of these keys and no other."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
