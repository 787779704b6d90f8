"""Which JSON types a tool's schema allows for an argument."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

TYPE_OF_VALUE = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}
# Schemas written by hand often use Python's names.
_TYPE_NAMES = {name: name for name in TYPE_OF_VALUE.values()}
_TYPE_NAMES |= {kind.__name__: name for kind, name in TYPE_OF_VALUE.items()}
_TYPE_BY_KEYWORD = {"properties": "object", "items": "array", "prefixItems": "array"}
ANY_TYPE = frozenset(TYPE_OF_VALUE.values())
# Travels with the types, and adds null only where there is another.
_NULLABLE = "nullable"
_INDEX = re.compile("0|[1-9][0-9]{0,17}")


class Parameters:
    """One tool's schema. Each part of it is read once, however many keys are asked about."""

    def __init__(self, root: Schema) -> None:
        self._root = root
        # By `id`: the types of a schema and of all that it refers to or combines.
        self._known: dict[int, set[str]] = {}
        self._allowed: dict[str | None, frozenset[str]] = {}

    def declares(self, key: str) -> bool:
        """Whether `properties` names `key`."""
        return key in self._declared

    def allowed_types(self, key: str) -> frozenset[str]:
        """Empty if the schema does not say."""
        entry = key if key in self._declared else None
        if entry not in self._allowed:
            schemas = [each for each in self._declared[entry] if isinstance(each, dict)]
            found = {name for schema in schemas for name in self._types_of(schema)}
            types = ANY_TYPE & found
            self._allowed[entry] = types | {"null"} if types and _NULLABLE in found else types
        return self._allowed[entry]

    @cached_property
    def _declared(self) -> dict[str | None, list[object]]:
        """The schemas given to each key, and under `None` those for any other."""
        declared: dict[str | None, list[object]] = {None: []}
        pending, seen = [self._root], set()
        while pending:
            if id(node := pending.pop()) in seen:
                continue
            seen.add(id(node))
            pending += self._parts(node)
            declared[None].append(node.get("additionalProperties"))
            if isinstance(table := node.get("properties"), dict):
                for key, schema in table.items():
                    declared.setdefault(key, []).append(schema)
        return declared

    def _types_of(self, schema: Schema) -> set[str]:
        known, pending = self._known, [schema]
        users: dict[int, list[int]] = {}
        while pending:
            if id(node := pending.pop()) in known:
                continue
            known[id(node)] = _own_types(node)
            if node.get("nullable") is True:
                known[id(node)].add(_NULLABLE)
            for part in self._parts(node):
                users.setdefault(id(part), []).append(id(node))
                pending.append(part)
        # References may form cycles, so the few types are passed up until none is new.
        grown = list(users)
        while grown:
            types = known[source := grown.pop()]
            for user in users.get(source, ()):
                if not types <= known[user]:
                    known[user] |= types
                    grown.append(user)
        return known[id(schema)]

    def _parts(self, node: Schema) -> Iterator[Schema]:
        """The schemas that `node` refers to or combines."""
        reference = node.get("$ref")
        parts = [resolve(reference, self._root)] if isinstance(reference, str) else []
        for keyword in ("anyOf", "oneOf", "allOf"):
            if isinstance(node.get(keyword), list):
                parts += node[keyword]
        return (part for part in parts if isinstance(part, dict))


def allowed_types(parameters: Schema, key: str) -> frozenset[str]:
    """For a single question. Keep a `Parameters` to ask about many keys."""
    return Parameters(parameters).allowed_types(key)


def resolve(reference: str, root: Schema) -> object:
    """What a local `$ref` points at, or `None`."""
    if reference != "#" and not reference.startswith("#/"):
        return None
    node: object = root
    for escaped in reference.split("/")[1:]:
        step = unquote(escaped).replace("~1", "/").replace("~0", "~")
        if isinstance(node, list) and _INDEX.fullmatch(step) and int(step) < len(node):
            node = node[int(step)]
        else:
            node = node.get(step) if isinstance(node, dict) else None
    return node


def _own_types(node: Schema) -> set[str]:
    values = [node["const"]] if "const" in node else node.get("enum")
    listed = (
        {TYPE_OF_VALUE.get(type(v), "string") for v in values}
        if isinstance(values, list)
        else set()
    )
    names = node["type"] if isinstance(node.get("type"), list) else [node.get("type")]
    named = {_TYPE_NAMES[name.lower()] for name in map(str, names) if name.lower() in _TYPE_NAMES}
    return named or listed or {name for key, name in _TYPE_BY_KEYWORD.items() if key in node}
