"""Reads the markers out of a checkpoint's `response_template`. Its patterns are never run."""

from collections.abc import Mapping
from typing import Any

from playground.templates.adapting import Json
from playground.templates.template import ChatTemplate

from .markers import given, pair

THINKING_FIELDS = ("thinking", "reasoning", "reasoning_content")


def described_field(template: ChatTemplate, *names: str) -> Mapping[str, Any]:
    fields = (template.response_template or {}).get("fields")
    found = map(fields.get, names) if isinstance(fields, Mapping) else ()
    return next((field for field in found if isinstance(field, Mapping)), {})


def described_markers(template: ChatTemplate, side: str, *names: str) -> list[str]:
    """`side` is `open` or `close`."""
    given = described_field(template, *names).get(side)
    spellings = given if isinstance(given, list) else [given]
    return [text.strip() for text in spellings if isinstance(text, str) and text.strip()]


def maybe_described_definition(template: ChatTemplate) -> Json | None:
    """For calls that it describes as JSON or Python between two markers."""
    markers = described_pair(template, "tool_calls")
    field = described_field(template, "tool_calls")
    if markers is None or field.get("content") not in ("json", "python-call-list"):
        return None
    calls: Json = {"syntax": "json_in_tags", "call": pair(*markers)}
    if field["content"] != "json":
        calls = {"syntax": "python_in_tags", "wrapper": pair(*markers), "in_list": True}
    elif field.get("transform_each"):
        calls = {"syntax": "array_in_tags", "wrapper": pair(*markers)}
    thinking = described_pair(template, *THINKING_FIELDS)
    return given(
        version=2,
        name="inferred",
        thinking=thinking and pair(*thinking) | {"framing": "newlines"},
        calls=calls | {"framing": "newlines"},
        stops=described_markers(template, "close", "content"),
    )


def described_pair(template: ChatTemplate, *names: str) -> tuple[str, str] | None:
    openers = described_markers(template, "open", *names)
    closers = described_markers(template, "close", *names)
    return (openers[0], closers[0]) if openers and closers else None
