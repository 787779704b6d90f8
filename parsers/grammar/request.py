"""What a request's `response_format` and `structured_outputs` ask of the answer."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..loading import check_depth, load
from ..schema import Schema

_TYPES = ("text", "json_object", "json_schema", "structural_tag")
_LABELS = {"name", "description", "strict"}


class Demand(NamedTuple):
    """A schema for the answer, a finished structural tag, or neither."""

    schema: Schema | None = None
    tag: dict[str, Any] | None = None


def read_demand(response_format: object, structured_outputs: object) -> Demand:
    first = _from_response_format(_maybe_object(response_format, "response_format"))
    second = _from_structured_outputs(_maybe_object(structured_outputs, "structured_outputs"))
    return Demand(second.schema if first.schema is None else first.schema, first.tag or second.tag)


def _maybe_object(value: object, what: str) -> dict[str, Any] | None:
    loaded = load(value, what)
    if loaded is None:
        return None
    if not isinstance(loaded, Mapping):
        raise ValueError(f"{what} must be a JSON object.")
    check_depth(fields := dict(loaded), what)
    return fields


def _object(value: object, what: str) -> dict[str, Any]:
    fields = _maybe_object(value, what)
    if fields is None:
        raise ValueError(f"{what} is missing or blank. It must be a JSON object.")
    return fields


def _from_response_format(fields: dict[str, Any] | None) -> Demand:
    if not fields:
        return Demand()
    match fields.get("type"):
        case "text":
            return Demand()
        case "json_object":
            return Demand({"type": "object"})
        case "json_schema":
            # The Responses API puts `schema` beside `type`.
            return Demand(_unwrapped(fields.get("json_schema", fields.get("schema"))))
        case "structural_tag":
            return Demand(tag=fields)
    raise ValueError(
        f"Unknown response_format type {fields.get('type')!r}. Choose from: {', '.join(_TYPES)}."
    )


def _unwrapped(value: object) -> Schema:
    what = "response_format.json_schema"
    fields = _object(value, what)
    if fields.get("schema") is not None:
        return _object(fields["schema"], f"{what}.schema")
    if fields.get("json_schema") is not None:
        return _unwrapped(fields["json_schema"])
    if "name" in fields and fields.keys() <= _LABELS | {"schema", "json_schema"}:
        raise ValueError(f'{what} has a name but no "schema".')
    return fields


def _from_structured_outputs(fields: dict[str, Any] | None) -> Demand:
    if not fields:
        return Demand()
    if fields.get("structural_tag") is not None:
        return Demand(tag=_object(fields["structural_tag"], "structured_outputs.structural_tag"))
    if fields.get("json") is not None:
        return Demand(_object(fields["json"], "structured_outputs.json"))
    return Demand({"type": "object"} if fields.get("json_object") else None)
