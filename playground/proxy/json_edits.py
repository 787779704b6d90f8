"""Take members out of a JSON object, and leave every other byte as it was written.

The texts are bytes read as Latin-1, so that nothing is lost. Bad JSON raises `ValueError`.
"""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[ \t\r\n,:]*")


class Member(NamedTuple):
    key: str
    value: Any
    start: int
    value_start: int
    end: int


class Edit(NamedTuple):
    start: int
    end: int
    text: str = ""


def members(text: str, start: int) -> list[Member]:
    """Of the object that opens at `start`."""
    if text[start : start + 1] != "{":
        raise ValueError("not an object")
    values = list(_values(text, start, "}"))
    if not all(isinstance(key, str) for key, _, _ in values[::2]):
        raise ValueError("a key is no string")
    return [
        Member(key, value, key_start, value_start, end)
        for (key, key_start, _), (value, value_start, end) in zip(
            values[::2], values[1::2], strict=True
        )
    ]


def objects_in(text: str, array: Member) -> Iterator[list[Member]]:
    for _, start, _ in _values(text, array.value_start, "]"):
        yield members(text, start)


def _values(text: str, opener: int, closer: str) -> Iterator[tuple[Any, int, int]]:
    end = opener + 1
    while True:
        between = _BETWEEN.match(text, end)
        assert between
        if text.startswith(closer, start := between.end()):
            return
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise ValueError("it nests too deeply") from None
        yield value, start, end


def removals(found: Sequence[Member], keys: Collection[str]) -> Iterator[Edit]:
    """Each member goes with the comma before it, or the one after it if none is kept before it."""
    is_leading = True
    for place, member in enumerate(found):
        if member.key not in keys:
            is_leading = False
        elif not is_leading:
            yield Edit(found[place - 1].end, member.end)
        else:
            is_last = place + 1 == len(found)
            yield Edit(member.start, member.end if is_last else found[place + 1].start)


def edited(text: str, edits: Collection[Edit]) -> str:
    pieces, done = [], 0
    for edit in sorted(edits):
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*pieces, text[done:]])
