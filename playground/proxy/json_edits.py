"""Take members out of a JSON object, and leave every other byte as it was written.

The texts are bytes read as Latin-1, so that nothing is lost. Bad JSON raises `ValueError`.
"""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

_DECODER = json.JSONDecoder(strict=False)
_KEY = re.compile(r'[\s,]*+("(?:[^"\\]++|\\.)*+")\s*+:\s*+', re.ASCII)
_NEXT_OBJECT = re.compile(r"\s*+[\[,]\s*+", re.ASCII)
_CLOSER = re.compile(r"\s*+\}", re.ASCII)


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
    return _members_and_end(text, start)[0]


def maybe_sole(text: str, key: str) -> tuple[int, Member] | None:
    """The end of the member before it, and the member, if no other has that key at any depth."""
    before, quoted, after = text.partition(f'"{key}"')
    kept = before.rstrip(" ")
    if not (quoted and kept.endswith(",")) or quoted in after:
        return None
    if not (named := _KEY.match(text, len(before))):
        return None
    value, end = _DECODER.raw_decode(text, named.end())
    return len(kept[:-1].rstrip(" \t\r\n")), Member(key, value, len(before), named.end(), end)


def object_at(text: str, start: int) -> dict[str, Any]:
    try:
        return dict(_DECODER.raw_decode(text, start)[0])
    except RecursionError:
        raise ValueError("it nests too deeply") from None


def objects_in(text: str, array: Member) -> Iterator[list[Member]]:
    end = array.value_start
    for _ in array.value:
        if not (opener := _NEXT_OBJECT.match(text, end)):
            raise ValueError("not an object")
        found, end = _members_and_end(text, opener.end())
        yield found


def _members_and_end(text: str, start: int) -> tuple[list[Member], int]:
    if not text.startswith("{", start):
        raise ValueError("not an object")
    found, end = [], start + 1
    try:
        while key := _KEY.match(text, end):
            value, end = _DECODER.raw_decode(text, key.end())
            name = _DECODER.decode(key[1]) if "\\" in key[1] else key[1][1:-1]
            found.append(Member(name, value, key.start(1), key.end(), end))
    except RecursionError:
        raise ValueError("it nests too deeply") from None
    if not (closer := _CLOSER.match(text, end)):
        raise ValueError("the object does not end")
    return found, closer.end()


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
