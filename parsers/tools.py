"""The tools that a caller offers, in any of the shapes that servers pass around."""

import json
import math
from collections.abc import Mapping
from typing import Any

from .readers.literal import MAX_DEPTH

_SHAPE = (
    'Each needs a string "name", as in {"name": "tide", "parameters": {...}}, '
    'which may be wrapped in {"type": "function", "function": ...}.'
)


def _finite(spelling: str) -> float:
    """Python would write the others back as words that no other reader of JSON accepts."""
    if not math.isfinite(number := float(spelling)):
        raise ValueError(spelling)
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def read_tools(tools: object) -> list[dict[str, Any]] | None:
    """Chat Completions entries, or `None` if no tools are offered."""
    entries = _entries(tools)
    if not entries:
        return None
    functions = [function for entry in entries if (function := _maybe_function(entry))]
    if not functions:
        raise ValueError(f"None of the tools is usable. {_SHAPE}")
    return [{"type": "function", "function": function} for function in functions]


def load(value: object, what: str) -> Any:
    """Plain data from JSON text or a Pydantic model. Blank text is `None`."""
    if hasattr(value, "model_dump") and not isinstance(value, type):
        return value.model_dump(by_alias=True)
    if not isinstance(value, str):
        return value
    text = value.removeprefix("\ufeff")
    try:
        return _DECODER.decode(text) if text.strip() else None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"Invalid JSON in {what}: {error.msg} ({where}).") from None
    except ValueError:
        raise ValueError(f"The JSON in {what} holds NaN, Infinity or too large a number.") from None
    except RecursionError:
        raise ValueError(f"The JSON in {what} nests deeper than {MAX_DEPTH} levels.") from None


def check_depth(schema: dict[str, Any], what: str) -> None:
    pending: list[tuple[dict[str, Any] | list[Any], int]] = [(schema, 1)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise ValueError(f"The JSON in {what} nests deeper than {MAX_DEPTH} levels.")
        children = node.values() if isinstance(node, dict) else node
        pending += [(child, depth + 1) for child in children if isinstance(child, dict | list)]


def _entries(tools: object) -> list[object]:
    tools = load(tools, "the tools")
    if isinstance(tools, Mapping):
        if not tools.keys() & {"tools", "functions", "messages", "model"}:
            return [tools]
        tools = load(tools.get("tools") or tools.get("functions"), "the tools")
    if tools is None:
        return []
    if not isinstance(tools, list | tuple):
        raise ValueError(f"The tools must be a list or a request body. {_SHAPE}")
    return list(tools)


def _maybe_function(entry: object) -> dict[str, Any] | None:
    entry = entry if isinstance(entry, str) else load(entry, "a tool")
    if isinstance(entry, Mapping) and entry.get("function") is not None:
        entry = load(entry["function"], "a tool")
    if not isinstance(entry, Mapping) or not isinstance(name := entry.get("name"), str) or not name:
        return None
    what = f"the tool {name!r}"
    parameters = load(entry.get("parameters") or entry.get("input_schema"), what) or {}
    if not isinstance(parameters, dict):
        raise ValueError(f"The parameters of {what} must be a JSON Schema object.")
    check_depth(parameters, what)
    extras = {key: entry[key] for key in ("description", "strict") if entry.get(key) is not None}
    check_depth(extras, what)
    return {"name": name, **extras, "parameters": parameters}
