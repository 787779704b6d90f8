"""What is awkward about a turn, in words. What is left of that after shrinking is a cause."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from parsers.inspection import Format
from playground.analysis.audit.turns import PLAIN_CALL, Turn

_CHARACTERS = {
    "a double quote": '"',
    "an apostrophe": "'",
    "a backslash": r"\\",
    "a line break": "\n",
    "a tab or a carriage return": "[\t\r]",
    "a bracket": r"[][(){}]",
    "an angle bracket": "[<>]",
    "an ampersand": "&",
    "a character outside ASCII": "[^\0-\x7f]",
}
_IN_VALUES = {**_CHARACTERS, "a separator": "[,=:]", "a blank at an end": r"\A | \Z"}
# Beyond this a float cannot hold every integer.
_EXACT_IN_A_FLOAT = 2**53
_KEYS_OF_A_CALL = ("name", "arguments", "type")


def traits_of(turn: Turn, format: Format) -> frozenset[str]:
    """A single call with one plain string has none."""
    return frozenset(_of_turn(turn, format))


def _of_turn(turn: Turn, format: Format) -> Iterator[str]:
    if turn.reasoning:
        yield "reasoning"
    if turn.before:
        yield "text before a call" if turn.calls else "text with no call"
    if turn.after:
        yield "text after a call"
    for where, text in (("reasoning", turn.reasoning), ("text", turn.before + turn.after)):
        yield from (f"{what} in the {where}" for what in _found(_CHARACTERS, text))
    if turn.calls[1:]:
        yield "several calls"
    for name, arguments in turn.calls:
        if name != PLAIN_CALL.name:
            yield f"a tool named {name}"
        if len(arguments) != 1:
            yield "several arguments" if arguments else "no arguments"
        for key, value in arguments.items():
            if key in _KEYS_OF_A_CALL or key == "from" or not key.isalpha():
                yield f"an argument named {key}"
            yield from _of_value(value, format)


def _of_value(value: Any, format: Format) -> Iterator[str]:
    if isinstance(value, str):
        yield from _of_string(value, format)
    elif isinstance(value, dict | list):
        kind = "object" if isinstance(value, dict) else "list"
        yield f"a nested {kind}" if value else f"an empty {kind}"
        for member in value.values() if isinstance(value, dict) else value:
            yield from _of_value(member, format)
    elif value is None or isinstance(value, bool):
        yield "null" if value is None else "a boolean"
    else:
        yield "a number"
        if value < 0:
            yield "a negative number"
        if isinstance(value, float):
            yield "an exponent" if "e" in repr(value) else "a decimal point"
        elif abs(value) > _EXACT_IN_A_FLOAT:
            yield "a very large integer"


def _of_string(text: str, format: Format) -> Iterator[str]:
    if not text:
        yield "an empty string"
    elif any(marker in text for marker in format.markers):
        yield "a marker in a string"
    elif _looks_like_a_value(text):
        yield "a string that reads as another type"
    else:
        yield from (f"{what} in a string" for what in _found(_IN_VALUES, text))


def _looks_like_a_value(text: str) -> bool:
    with suppress(ValueError):
        return text.isdigit() or not isinstance(json.loads(text), str)
    return False


def _found(patterns: dict[str, str], text: str) -> list[str]:
    return [what for what, pattern in patterns.items() if re.search(pattern, text)]


def in_words(traits: frozenset[str]) -> list[str]:
    """Without those that another one implies."""
    of_numbers = {"a negative number", "an exponent", "a decimal point", "a very large integer"}
    return sorted(traits - {"a number"} if traits & of_numbers else traits)
