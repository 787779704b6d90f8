"""Plain data from the text or the objects that a caller gives."""

import json
import math
import re
from contextlib import suppress
from typing import Any

from .readers.literal import maybe_python_literal
from .readers.steps import MAX_DEPTH

# A string need not be closed, so that no search starts again inside one that is not.
_STRING = r""""{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z)|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?"""
_COMMENT = rf"(?s)(?P<kept>{_STRING})|(?://|#)[^\n]*+|/\*.*?(?:\*/|\Z)"
_TRAILING_COMMA = rf"(?s)(?P<kept>{_STRING})|,(?=\s*+[\]}}])"
# `tools = ` or `tools: list[dict] = ` before the value, and a `;` or `,` after it.
_ASSIGNMENT = r"\A\s*+(?:const |let )?\w++(?:: [^=\n]{1,80}+)? *=|[;,](?=\s*+\Z)"


class SpelledNumber(float):
    """A decimal that prints as it was written, with the digits that a float would lose."""

    def __init__(self, spelling: str) -> None:
        _finite(spelling)
        self._spelling = spelling

    def __repr__(self) -> str:
        return self._spelling


def _finite(spelling: str) -> float:
    """Python would write the others back as words that no other reader of JSON accepts."""
    if not math.isfinite(number := float(spelling)):
        raise ValueError(spelling)
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)
_EXACT_DECODER = json.JSONDecoder(parse_float=SpelledNumber, parse_constant=_finite)


def load(value: object, what: str, *, exact: bool = False) -> Any:
    """Plain data from JSON text or a Pydantic model. Blank text is `None`.

    With `exact`, each decimal is a `SpelledNumber`.
    """
    if hasattr(value, "model_dump") and not isinstance(value, type):
        return value.model_dump(by_alias=True)
    if not isinstance(value, str):
        return value
    text = value.removeprefix("\ufeff")
    try:
        return (_EXACT_DECODER if exact else _DECODER).decode(text) if text.strip() else None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"Invalid JSON in {what}: {error.msg} ({where}).") from None
    except ValueError:
        raise ValueError(f"The JSON in {what} holds NaN, Infinity or too large a number.") from None
    except RecursionError:
        raise ValueError(f"The JSON in {what} nests deeper than {MAX_DEPTH} levels.") from None


def load_loosely(value: object, what: str) -> Any:
    """As `load`, but text may be a Python literal, or have comments and trailing commas."""
    if not isinstance(value, str):
        return load(value, what)
    with suppress(ValueError):
        return load(value, what)
    code = _blanked(_ASSIGNMENT, _blanked(_COMMENT, value.removeprefix("\ufeff")))
    if not code.strip():
        return load(value, what)
    try:
        return load(_blanked(_TRAILING_COMMA, code), what)
    except ValueError as error:
        if literal := maybe_python_literal(code.strip().replace("\r\n", "\n")):
            return load(literal, what)
        if re.match(r"[\s\[({]*+'", code):
            hint = "It is no Python literal either, which may hold no names or calls."
            raise ValueError(f"{error} {hint}") from None
        raise


def _blanked(pattern: str, text: str) -> str:
    """Blanks stand in for what is dropped, so that an error's line and column still hold."""
    return re.sub(pattern, lambda m: m[0] if m.lastgroup else re.sub(".", " ", m[0]), text)


def check_depth(schema: dict[str, Any], what: str) -> None:
    pending: list[tuple[dict[str, Any] | list[Any], int]] = [(schema, 1)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise ValueError(f"The JSON in {what} nests deeper than {MAX_DEPTH} levels.")
        children = node.values() if isinstance(node, dict) else node
        pending += [(child, depth + 1) for child in children if isinstance(child, dict | list)]
