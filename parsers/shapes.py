"""The schema that some JSON values fit, at every depth."""

from collections.abc import Sequence
from typing import Any

from .schema import TYPE_OF_VALUE, Schema


def schema_for(values: Sequence[Any], *, by_position: bool = True) -> Schema:
    """With `by_position`, a list whose entries differ also gets `prefixItems`."""
    kinds = list(dict.fromkeys(TYPE_OF_VALUE.get(type(value), "number") for value in values))
    schema: Schema = {"type": kinds if kinds[1:] else kinds[0]}
    if members := _members(values, dict):
        schema["properties"] = {
            key: schema_for(found, by_position=by_position) for key, found in members.items()
        }
    if columns := _members(values, list).values():
        entries = [entry for column in columns for entry in column]
        schema["items"] = schema_for(entries, by_position=False)
        first = [schema_for(column) for column in columns] if by_position else []
        if any(each != schema["items"] for each in first):
            schema["prefixItems"] = first
    return schema


def _members(values: Sequence[Any], kind: type) -> dict[Any, list[Any]]:
    """All that the objects have at each key, or the lists at each index."""
    found: dict[Any, list[Any]] = {}
    for value in values:
        if isinstance(value, kind) and isinstance(value, dict | list):
            for place, member in value.items() if isinstance(value, dict) else enumerate(value):
                found.setdefault(place, []).append(member)
    return found
