"""Reads the markers out of a checkpoint's `response_template`. Its patterns are never run."""

from collections.abc import Mapping
from typing import Any

from playground.templates.template import ChatTemplate


def described_field(template: ChatTemplate, *names: str) -> Mapping[str, Any]:
    fields = (template.response_template or {}).get("fields")
    found = map(fields.get, names) if isinstance(fields, Mapping) else ()
    return next((field for field in found if isinstance(field, Mapping)), {})


def described_markers(template: ChatTemplate, side: str, *names: str) -> list[str]:
    """`side` is `open` or `close`."""
    given = described_field(template, *names).get(side)
    spellings = given if isinstance(given, list) else [given]
    return [text.strip() for text in spellings if isinstance(text, str) and text.strip()]


def described_pair(template: ChatTemplate, *names: str) -> tuple[str, str] | None:
    openers = described_markers(template, "open", *names)
    closers = described_markers(template, "close", *names)
    return (openers[0], closers[0]) if openers and closers else None
