"""Arguments compared as JSON values, exactly."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import zip_longest
from typing import Any, NoReturn

_PIECE = re.compile(r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\.|.", re.DOTALL)


class _Integer(Decimal):
    """A type apart from other numbers. Making an `int` takes time quadratic in the digits."""


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON")


def load_exactly(text: str) -> Any:
    """Raises `ValueError`. Keeps every digit, and refuses the `NaN` that Python allows."""
    try:
        return json.loads(text, parse_float=Decimal, parse_int=_Integer, parse_constant=_refuse)
    except (RecursionError, ArithmeticError):
        raise ValueError("it nests too deeply, or holds too large a number") from None


def is_json_object(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        value = json.loads(text, parse_float=str, parse_int=str, parse_constant=_refuse)
        return isinstance(value, dict)
    return False


def same_value(left: Any, right: Any) -> bool:
    """Key order does not count, and `1`, `1.0` and `true` all differ."""
    pending = [(left, right)]
    while pending:
        a, b = pending.pop()
        if type(a) is not type(b):
            return False
        if isinstance(a, dict) and a.keys() == b.keys():
            pending += [(a[key], b[key]) for key in a]
        elif isinstance(a, list) and len(a) == len(b):
            pending += zip(a, b, strict=True)
        elif isinstance(a, dict | list) or a != b:
            return False
    return True


def maybe_parting(left: str, right: str) -> tuple[int, int] | None:
    """Where two JSON texts part, leaving spacing and escapes aside. Either may stop short."""
    with suppress(ValueError):
        if left == right or same_value(load_exactly(left), load_exactly(right)):
            return None
    for a, b in zip_longest(_meaning(left), _meaning(right)):
        if a is None or b is None or a[0] != b[0]:
            return a[1] if a else len(left), b[1] if b else len(right)
    return None


def _meaning(text: str) -> Iterator[tuple[str, int]]:
    in_string = False
    for match in _PIECE.finditer(text):
        piece = match[0]
        in_string ^= piece == '"'
        if len(piece) > 1:
            with suppress(ValueError):
                piece = json.loads(f'"{piece}"')
        if in_string or not piece.isspace():
            yield piece, match.start()
