"""The request that a piece of a report holds: as JSON, in a curl command, or in a script."""

import json
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from parsers.inspection import read_offer
from playground.inputs.reports.loose_values import maybe_value_at
from playground.inputs.reports.pieces import Piece
from playground.inputs.reports.scripts import requests_in_script

_BODY_START = re.compile(r"""\{\s*+\\?["']|\[\s*+\{""")
_TOOLS_START = re.compile(r"""\btools\\?["']?\s*+[:=]\s*+(?=\[\s*+\{)""")
_MENTIONS_ONE = re.compile(r"messages|tools|parameters|input_schema|description")
_SCHEMAS = ("parameters", "input_schema", "inputSchema")
# shlex takes a second for a few times as much.
_LONGEST_COMMAND = 200_000
_MOST_TRIES = 4


def requests_in(piece: Piece) -> Iterator[dict[str, Any]]:
    """Each as a request body. Tools that stand alone are put into one."""
    if not _MENTIONS_ONE.search(piece.text) or piece.kind in ("template", "source"):
        return
    values = requests_in_script(piece.text) if piece.kind == "script" else []
    for value in values or _values_in(piece):
        if body := _maybe_body(value):
            yield body


def _values_in(piece: Piece) -> Iterator[object]:
    texts = [piece.text]
    if piece.kind == "command" and len(piece.text) < _LONGEST_COMMAND:
        with suppress(ValueError):
            texts = [*(word for word in shlex.split(piece.text) if '"' in word), piece.text]
    for text in texts[-_MOST_TRIES:]:
        start = _BODY_START.search(text)
        is_whole = start and (piece.kind != "output" or not text[: start.start()].strip())
        if start and is_whole and _maybe_body(value := maybe_value_at(text, start.start())):
            yield value
            return
    # The rest of the body may be shortened, or be code in another language.
    for _, found in zip(range(_MOST_TRIES), _TOOLS_START.finditer(piece.text), strict=False):
        yield maybe_value_at(piece.text, found.end())


def _maybe_body(value: object) -> dict[str, Any] | None:
    if isinstance(value, dict) and not value.keys() & {"choices", "output", "arguments"}:
        if value.keys() & {"messages", "tools", "functions"} or {"model", "input"} <= value.keys():
            return value
        value = [value]
    is_tools = isinstance(value, list) and value and all(map(_is_a_tool, value))
    return {"tools": value} if is_tools else None


def _is_a_tool(entry: object) -> bool:
    """A call may have a name and parameters too, but those are no schema."""
    function = entry.get("function", entry) if isinstance(entry, dict) else None
    if not isinstance(function, dict) or "name" not in function or "arguments" in function:
        return False
    schema = next((function[key] for key in _SCHEMAS if key in function), None)
    is_schema = isinstance(schema, dict) and (
        schema.get("type") == "object" or "properties" in schema
    )
    return is_schema or "description" in function


def maybe_as_settings(body: dict[str, Any]) -> tuple[str, bool] | None:
    """Its JSON, if a run would accept that, and whether it offers any tool."""
    try:
        text = json.dumps(body, ensure_ascii=False, allow_nan=False)
        return text, bool(read_offer(text).tools)
    except (ValueError, RecursionError):
        return None
