"""Numbers and words, rewritten as JSON. Decimal digits are copied, never converted."""

import re

from .dialects import Dialect, MalformedError
from .items import NUMBER

JSON_NUMBER = re.compile(NUMBER)
_DIGITS = r"[0-9](?:_?[0-9])*"
_DECIMAL = re.compile(rf"({_DIGITS})?(\.({_DIGITS})?)?([eE][+-]?{_DIGITS})?")
_OTHER_BASE = re.compile(r"0[xXoObB][0-9a-fA-F_]+")


def scalar_to_json(text: str, dialect: Dialect) -> str:
    if text in dialect.words:
        return dialect.words[text]
    if JSON_NUMBER.fullmatch(text):
        return text
    if dialect.python:
        digits = text[1:] if text[0] in "+-" else text
        if number := _decimal(digits, dialect) or _other_base(digits):
            return "-" + number if text[0] == "-" else number
    raise MalformedError(f"{excerpt(text)} is not a value that JSON can hold, or lacks its quotes")


def _decimal(text: str, dialect: Dialect) -> str | None:
    match = _DECIMAL.fullmatch(text)
    if not match or not (match[1] or match[3]):
        return None
    whole, dot, fraction, exponent = (group.replace("_", "") for group in match.groups(""))
    significant = whole.lstrip("0")
    if significant and significant != whole and not (dot or exponent or dialect.loose):
        return None
    return (significant or "0") + (f".{fraction or 0}" if dot else "") + exponent


def _other_base(text: str) -> str | None:
    try:
        return str(int(text, 0)) if _OTHER_BASE.fullmatch(text) else None
    except ValueError:  # a digit outside the base, or more than Python will print
        return None


def excerpt(text: str, limit: int = 40) -> str:
    """Quote a piece of the output for a diagnostic."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
