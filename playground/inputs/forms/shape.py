"""Check JSON against the few JSON Schema keywords that the trace's schema uses.

`jsonschema` interprets the schema anew at every value, which takes most of a minute on the longest
trace. Here it is turned into functions once.
"""

from collections.abc import Callable
from typing import Any

Schema = dict[str, Any]
Check = Callable[[Any], None]

_TYPES = {
    "object": dict,
    "array": list,
    "string": str,
    "integer": int,
    "boolean": bool,
    "null": type(None),
}
_REMARKS = {"$schema", "$defs", "title"}
_KEYWORDS = {
    *("type", "const", "enum", "minimum", "anyOf", "$ref"),
    *("required", "properties", "additionalProperties", "items", "prefixItems", "minItems"),
}


class ShapeError(ValueError):
    """The message says what is wrong with the value at `path`."""

    path = ""


def checker(schema: Schema, root: Schema | None = None) -> Check:
    """A function that raises `ShapeError` for a value that does not fit `schema`."""
    root = root or schema
    if unknown := schema.keys() - _KEYWORDS - _REMARKS:
        raise NotImplementedError(f"The schema uses {sorted(unknown)}, which nothing checks.")
    if "$ref" in schema:
        return checker(root["$defs"][schema["$ref"].removeprefix("#/$defs/")], root)
    if "anyOf" in schema:
        return _any_of([checker(each, root) for each in schema["anyOf"]])
    if "type" not in schema:
        return _one_of(schema.get("enum") or [schema["const"]])
    names = _type_names(schema)
    builders = {"object": _object, "array": _array, "integer": _integer}
    by_type = {_TYPES[n]: builders[n](schema, root) if n in builders else None for n in names}

    def check(value: Any) -> None:
        if type(value) not in by_type:
            raise ShapeError(f"{value!r:.60} is not of type {' or '.join(names)}")
        if further := by_type[type(value)]:
            further(value)

    return check


def _type_names(schema: Schema) -> list[str]:
    return [schema["type"]] if isinstance(schema["type"], str) else schema["type"]


def _any_of(checks: list[Check]) -> Check:
    def check(value: Any) -> None:
        for each in checks[:-1]:
            try:
                return each(value)
            except ShapeError:
                continue
        return checks[-1](value)

    return check


def _one_of(choices: list[Any]) -> Check:
    def check(value: Any) -> None:
        if not any(type(value) is type(choice) and value == choice for choice in choices):
            raise ShapeError(f"{value!r:.60} is not one of {choices}")

    return check


def _integer(schema: Schema, _: Schema) -> Check:
    minimum = schema.get("minimum", float("-inf"))

    def check(value: int) -> None:
        if value < minimum:
            raise ShapeError(f"it is less than {minimum}")

    return check


def _object(schema: Schema, root: Schema) -> Check:
    required = schema.get("required", ())
    known = {key: checker(each, root) for key, each in schema.get("properties", {}).items()}
    other = schema.get("additionalProperties") and checker(schema["additionalProperties"], root)

    def check(value: dict[str, Any]) -> None:
        for key in required:
            if key not in value:
                raise ShapeError(f"{key!r} is required")
        try:
            for key, item in value.items():
                if check_item := known.get(key, other):
                    check_item(item)
        except ShapeError as error:
            error.path = f".{key:.60}{error.path}"
            raise

    return check


def _array(schema: Schema, root: Schema) -> Check:
    fewest = schema.get("minItems", 0)
    first = [checker(each, root) for each in schema.get("prefixItems", ())]
    rest = schema.get("items") and checker(schema["items"], root)
    only_strings = not first and schema.get("items") == {"type": "string"}

    def check(value: list[Any]) -> None:
        if len(value) < fewest:
            raise ShapeError(f"it has fewer than {fewest} items")
        # Every step may hold a stack of hundreds, so they are looked at all at once.
        if only_strings and {*map(type, value)} <= {str}:
            return
        try:
            for index, item in enumerate(value):
                if check_item := first[index] if index < len(first) else rest:
                    check_item(item)
        except ShapeError as error:
            error.path = f"[{index}]{error.path}"
            raise

    return check
