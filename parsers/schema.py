"""Which JSON types a tool's schema allows for an argument."""

import re
from collections.abc import Iterable, Iterator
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
_TYPE_NAMES |= {kind.__name__.lower(): name for kind, name in TYPE_OF_VALUE.items()}
_TYPE_NAMES |= {"none": "null", "double": "number", "long": "integer"}
_TYPE_NAMES |= dict.fromkeys(("tuple", "set", "sequence"), "array")
_LONGEST_TYPE_NAME = 200
_TYPE_BY_KEYWORD = {"properties": "object", "items": "array", "prefixItems": "array"}
ANY_TYPE = frozenset(TYPE_OF_VALUE.values())
# Travels with the types, and adds null only where there is another.
_NULLABLE = "nullable"
_COMBINERS = ("anyOf", "oneOf", "allOf")
_INDEX = re.compile("0|[1-9][0-9]{0,17}")

# In an object a key, and in a list an index. `None` stands for any other key.
Place = str | int | None
_ANY_INDEX = -1


class Parameters:
    """One tool's schema. Each part of it is read once, however many keys are asked about."""

    def __init__(self, root: Schema) -> None:
        self._root = root
        # The schemas that the value may have, and those that it must have.
        self._possible = self._required = [root]
        # By `id`: the types of a schema and of all that it refers to or combines.
        self._known: dict[int, set[str]] = {}
        # By `id`: what is left of those once each `allOf` has had its say.
        self._narrowed: dict[int, frozenset[str]] = {}
        self._allowed: dict[Place, frozenset[str]] = {}
        self._inside: dict[Place, Parameters] = {}

    def declares(self, key: str) -> bool:
        """Whether `properties` names `key`."""
        return key in self._declared

    def allowed_types(self, key: str | int) -> frozenset[str]:
        """For a key, or an index into a list. Empty if the schema does not say."""
        entry = self._entry(key)
        if entry not in self._allowed:
            schemas, binding = self._schemas_at(entry)
            found = _common(map(self._narrowed_types, binding)) or _either(
                map(self._narrowed_types, schemas)
            )
            types = ANY_TYPE & found
            self._allowed[entry] = types | {"null"} if types and _NULLABLE in found else types
        return self._allowed[entry]

    def inside(self, key: str | int) -> "Parameters":
        """The same questions, about the object or list at a key or index."""
        entry = self._entry(key)
        if entry not in self._inside:
            inner = self._inside[entry] = Parameters(self._root)
            inner._known, inner._narrowed = self._known, self._narrowed
            inner._possible, inner._required = self._schemas_at(entry)
        return self._inside[entry]

    def _entry(self, key: str | int) -> Place:
        if key in self._declared:
            return key
        return None if isinstance(key, str) else _ANY_INDEX

    def _schemas_at(self, entry: Place) -> tuple[list[Schema], list[Schema]]:
        schemas = [each for each in self._declared[entry] if isinstance(each, dict)]
        return schemas, [each for each in self._binding.get(entry, ()) if isinstance(each, dict)]

    @cached_property
    def _declared(self) -> dict[Place, list[object]]:
        return self._schemas_by_key(self._possible, _COMBINERS)

    @cached_property
    def _binding(self) -> dict[Place, list[object]]:
        """Those that hold whichever branch of an `anyOf` is taken."""
        return self._schemas_by_key(self._required, ("allOf",))

    def _schemas_by_key(
        self, nodes: list[Schema], combiners: tuple[str, ...]
    ) -> dict[Place, list[object]]:
        """The schemas that `nodes` give to each key and index, and those for any other."""
        declared: dict[Place, list[object]] = {None: [], _ANY_INDEX: []}
        pending, seen = list(nodes), set()
        while pending:
            if id(node := pending.pop()) in seen:
                continue
            seen.add(id(node))
            pending += self._parts(node, combiners)
            declared[None].append(node.get("additionalProperties"))
            if isinstance(table := node.get("properties"), dict):
                for key, schema in table.items():
                    declared.setdefault(key, []).append(schema)
            declared[_ANY_INDEX] += node.get("items"), node.get("additionalItems")
            if isinstance(first := node.get("prefixItems", node.get("items")), list):
                for index, schema in enumerate(first):
                    declared.setdefault(index, []).append(schema)
        return declared

    def _narrowed_types(self, schema: Schema) -> frozenset[str]:
        """Parts come before their users. Where they form a cycle, every type on it is allowed."""
        self._types_of(schema)
        pending = [(schema, False)]
        while pending:
            node, parts_are_done = pending.pop()
            if parts_are_done:
                self._narrowed[id(node)] = self._combined(node)
            elif id(node) not in self._narrowed:
                self._narrowed[id(node)] = frozenset(self._known[id(node)])
                pending += [(node, True), *((part, False) for part in self._parts(node))]
        return self._narrowed[id(schema)]

    def _combined(self, node: Schema) -> frozenset[str]:
        options = [self._narrowed[id(part)] for part in self._parts(node, ("anyOf", "oneOf"))]
        members = [self._narrowed[id(part)] for part in _listed(node, "allOf")]
        own = _either([frozenset(_own_types(node)), *options])
        types = _common([own, *members]) or _either([own, *members])
        return types | {_NULLABLE} if node.get("nullable") is True else types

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

    def _parts(self, node: Schema, combiners: tuple[str, ...] = _COMBINERS) -> Iterator[Schema]:
        """The schemas that `node` refers to or combines."""
        reference = node.get("$ref")
        if isinstance(reference, str) and isinstance(
            target := resolve(reference, self._root), dict
        ):
            yield target
        for keyword in combiners:
            yield from _listed(node, keyword)


def _listed(node: Schema, keyword: str) -> list[Schema]:
    parts = node[keyword] if isinstance(node.get(keyword), list) else []
    return [part for part in parts if isinstance(part, dict)]


def _either(alternatives: Iterable[frozenset[str]]) -> frozenset[str]:
    return frozenset().union(*alternatives)


def _common(demands: Iterable[frozenset[str]]) -> frozenset[str]:
    """What all of them allow, leaving aside those that name no type."""
    given = list(demands)
    types = [each for each in given if each & ANY_TYPE]
    shared = shared_types(each | {"null"} if _NULLABLE in each else each for each in types)
    return shared | {_NULLABLE} if shared and frozenset({_NULLABLE}) in given else shared


def shared_types(demands: Iterable[frozenset[str]]) -> frozenset[str]:
    """The types that each of `demands` allows. An integer is also a number."""
    given = list(demands)
    return frozenset(
        name
        for name in _either(given) & ANY_TYPE
        if all(name in each or (name == "integer" and "number" in each) for each in given)
    )


def types_named(name: object) -> frozenset[str]:
    """What a `type` keyword means, also in Python's words: `int`, `List[str]`, `str, optional`.

    Empty if any part of it is unknown.
    """
    if isinstance(name, list):
        meanings = [types_named(each) if isinstance(each, str) else frozenset() for each in name]
        return _either(meanings) if all(meanings) else frozenset()
    if not isinstance(name, str) or len(name) > _LONGEST_TYPE_NAME:
        return frozenset()
    if name in _TYPE_NAMES:
        return frozenset({_TYPE_NAMES[name]})
    text = name.lower().replace(" ", "").replace("typing.", "")
    if text.endswith("[]"):
        return frozenset({"array"})
    text = re.sub(r",(optional|required|default).*", "", text)
    if union := re.fullmatch(r"(optional|union)\[(.*)\]", text):
        text = union[2] + ",none" * (union[1] == "optional")
    while (outer := re.sub(r"\[[^\[\]]*\]", "", text)) != text:
        text = outer
    words = re.split("[,|]", text)
    known = all(word in _TYPE_NAMES for word in words)
    return frozenset(_TYPE_NAMES[word] for word in words if known)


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
    named = set(_either(types_named(str(name)) for name in names if name is not None))
    return named or listed or {name for key, name in _TYPE_BY_KEYWORD.items() if key in node}
