"""The JSON Schema of a definition, for editors and other programs.

It covers keys and types. What a marker may hold is left to `marker_rules`, as it is loaded.
"""

from typing import Any

from ..schema import Schema
from .kinds import (
    Flag,
    Kind,
    ListOf,
    Literal,
    MapOf,
    Marker,
    Number,
    Option,
    Section,
    Text,
    Variants,
)
from .language import FORMAT, VERSION
from .marker_rules import MAX_LITERAL, MAX_PARTS

_MARKER = {"$ref": "#/$defs/marker"}
_LITERAL = {"$ref": "#/$defs/literal"}
_FORMS = {
    "one_of": {"type": "array", "items": _MARKER, "minItems": 1, "maxItems": MAX_PARTS},
    "optional": _MARKER,
    "followed_by": _MARKER,
    "id": _MARKER,
    "text": {"type": "string", "minLength": 1},
}
_DEFINITIONS = {
    "literal": {"type": "string", "minLength": 1, "maxLength": MAX_LITERAL},
    "marker": {
        "type": ["string", "array", "object"],
        "items": _MARKER,
        "properties": _FORMS,
        "additionalProperties": False,
        "minProperties": 1,
        "maxProperties": 1,
    },
}
_DIRECTIVES = {
    "$schema": {"type": "string"},
    "version": {"const": VERSION},
    "extends": {"description": "The built-in format that it starts from.", "type": "string"},
    "rename": {
        "description": "New text for markers of that format.",
        "type": "object",
        "additionalProperties": _LITERAL,
    },
}


def json_schema() -> Schema:
    keys = _schema(FORMAT, mergeable=True)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Chunkscope format definition, version {VERSION}",
        **keys,
        "properties": _DIRECTIVES | keys["properties"],
        "required": ["version"],
        # A dialect may leave out whatever it inherits.
        "if": {"required": ["extends"]},
        "else": _required(FORMAT),
        "$defs": _DEFINITIONS,
    }


def _schema(kind: Kind, mergeable: bool = False) -> Schema:
    """A section that is `mergeable` may be laid over another, so its keys may be absent or null."""
    match kind:
        case Section():
            return _section(kind, mergeable)
        case Variants():
            options = [
                _section(section, mergeable, {kind.selector: {"const": name}})
                for name, section in kind.sections.items()
            ]
            return {"anyOf": options}
        case ListOf(item, least, most):
            return {"type": "array", "items": _schema(item), "minItems": least, "maxItems": most}
        case MapOf(key, value):
            values = {"propertyNames": _schema(key), "additionalProperties": _schema(value)}
            return {"type": "object", **values}
    return _scalar(kind)


def _scalar(kind: Flag | Number | Text | Option | Literal | Marker) -> Schema:
    match kind:
        case Flag():
            return {"type": "boolean"}
        case Number(least, most):
            return {"type": "integer", "minimum": least, "maximum": most}
        case Text():
            return {"type": "string", "pattern": f"^(?:{kind.pattern})$"}
        case Option():
            return {"enum": list(kind.meanings)}
    return _LITERAL if isinstance(kind, Literal) else _MARKER


def _section(section: Section, mergeable: bool, selector: Schema | None = None) -> Schema:
    properties = dict(selector or {})
    for name, key in section.keys.items():
        value = _schema(key.kind, mergeable)
        if mergeable and not key.required:
            value = _or_null(value)
        properties[name] = {"description": key.description, **value}
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema if mergeable else schema | _required(section)


def _or_null(schema: Schema) -> Schema:
    if "type" in schema:
        return schema | {"type": [schema["type"], "null"]}
    return {"anyOf": [schema, {"type": "null"}]}


def _required(kind: Kind) -> Schema:
    """The keys that must be there, at any depth, in a definition that extends nothing."""
    if isinstance(kind, Variants):
        cases = [
            {"if": {"properties": {kind.selector: {"const": name}}}, "then": needs}
            for name, section in kind.sections.items()
            if (needs := _required(section))
        ]
        return {"required": [kind.selector], **({"allOf": cases} if cases else {})}
    if not isinstance(kind, Section):
        return {}
    schema: dict[str, Any] = {
        "required": [name for name, key in kind.keys.items() if key.required],
        "properties": {n: needs for n, key in kind.keys.items() if (needs := _required(key.kind))},
    }
    return {keyword: value for keyword, value in schema.items() if value}
