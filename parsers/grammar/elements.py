"""Fits a schema to xgrammar's style for nested tags, which must know every key and type."""

import re
from collections.abc import Iterable, Iterator

from ..schema import Schema, types_named

# It refuses a schema that has one of these.
_UNSUPPORTED = (
    *("pattern", "format", "minLength", "maxLength"),
    *("additionalProperties", "unevaluatedProperties", "patternProperties", "propertyNames"),
)
_TYPING = {"type", "enum", "const", "$ref", "anyOf", "properties", "items", "prefixItems"}
_TAG_NAME = re.compile(r"[^/>][^>]*").fullmatch


def fit_to_elements(arguments: Schema, referred_to: Iterable[Schema], what: str) -> None:
    """Changes these schemas, which are in the plain form. `what` starts a refusal."""
    # A tool that describes no arguments takes none.
    arguments.setdefault("properties", {})
    pending = [("the arguments", arguments), *(("a $ref", schema) for schema in referred_to)]
    while pending:
        place, node = pending.pop()
        if problem := _maybe_problem(node):
            raise ValueError(
                f"{what}: xgrammar's style for nested tags needs every key and type, "
                f"and the schema of {place} {problem}."
            )
        for keyword in _UNSUPPORTED:
            node.pop(keyword, None)
        pending += _children(place, node)


def _maybe_problem(node: Schema) -> str | None:
    kinds = types_named(node.get("type"))
    if _TYPING.isdisjoint(node):
        return "has no type"
    if "object" in kinds and "properties" not in node and node.get("additionalProperties", True):
        return 'has no "properties"'
    is_open = node.get("items", "prefixItems" not in node) is True and node.get("maxItems") != 0
    if "array" in kinds and is_open:
        return 'has no "items"'
    odd = next((key for key in node.get("properties", ()) if not _TAG_NAME(key)), None)
    return None if odd is None else f"has the key {odd!r:.40}, which cannot name a tag"


def _children(place: str, node: Schema) -> Iterator[tuple[str, Schema]]:
    for key, child in node.get("properties", {}).items():
        yield f"{key!r:.40}", child
    for child in node.get("anyOf", ()):
        yield place, child
    for child in (*node.get("prefixItems", ()), node.get("items")):
        if isinstance(child, dict):
            yield f"an entry of {place}", child
