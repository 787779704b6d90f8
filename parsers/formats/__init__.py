"""Finds a format: a built-in one by its name, or a user's own by its definition."""

from collections.abc import Mapping
from typing import Any

from ..format import Format
from .built_in import all_formats, definition_of, format_names, get_format, is_format_name

__all__ = [
    "FormatSpec",
    "all_formats",
    "definition_of",
    "format_names",
    "get_format",
    "is_format_name",
    "resolve_format",
]

FormatSpec = str | Mapping[str, Any] | Format


def resolve_format(spec: FormatSpec) -> Format:
    """A format from its name, an engine's name for it, or a definition (as a mapping or JSON)."""
    if isinstance(spec, Format):
        return spec
    is_json = isinstance(spec, str) and spec.lstrip("\ufeff \t\r\n").startswith(("{", "["))
    if not (is_json or isinstance(spec, Mapping)):
        return get_format(spec)
    from .custom import custom_format  # A built-in format does not wait for the checks.

    return custom_format(spec)
