"""The formats that a checkpoint writes, by its name. docs/definitions.md has the rules.

The page's search has the same rules in `assets/js/lib/model-names.js`, and one table tests both.
"""

import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from parsers.inspection import Format, all_formats

# Longer than any name on the Hub, even with its address.
_MAX_NAME = 300
_LETTER = r"[^\W\d_]"
# `8b`, `0.6b`, `8x7b`, `a3b` or `270m`. It says nothing about the version.
_SIZE = rf"(?:(?<!{_LETTER}){_LETTER})?(?:\d+x)?\d+(?:\.\d+)?[bm](?![^\W_])"
# `3`, `3.5` or `3.x`, and also `3_5` and `3p5`, unless the 5 begins a size.
_VERSION = r"(?P<major>\d+)(?:\.(?P<any>x)|\.(?P<minor>\d+)|[_p](?P<spelled>\d+)(?![\d.]*[bm]))?"
_PART = re.compile(rf"{_SIZE}|{_VERSION}|{_LETTER}+")
_RANGE = re.compile(r"(?P<first>.*?)(?:(?P<open> and later)| to (?P<last>.*))?", re.DOTALL)


class _Versions(NamedTuple):
    first: tuple[int, int]
    last: tuple[int, int]


_Part = str | _Versions


def formats_written_by(model: str) -> list[Format]:
    """Best first. In a path or an address, the last part that names a model decides."""
    for name in reversed(model[-_MAX_NAME:].split("/")):
        parts = _parts_of(name)
        matches = [
            (start, -len(wanted), place, number)
            for number, format in enumerate(all_formats())
            for place, wanted in enumerate(map(_entry_parts, format.models.split(",")))
            if (start := _maybe_start(wanted, parts)) is not None
        ]
        if matches:
            # What comes later or is vaguer is only the base that the model was tuned from.
            best = min(matches)[:2]
            return [all_formats()[match[-1]] for match in sorted(matches) if match[:2] == best]
    return []


def _parts_of(name: str) -> list[_Part]:
    plain = re.sub(rf"(?<!{_LETTER})v(?=\d)", "", name.lower().replace("+", " plus "))
    return list(map(_part, _PART.finditer(plain)))


def _part(found: re.Match[str]) -> _Part:
    if not found["major"]:
        return found[0]
    first = int(found["major"]), int(found["minor"] or found["spelled"] or 0)
    return _Versions(first, (first[0], sys.maxsize) if found["any"] else first)


def _entry_parts(entry: str) -> list[_Part]:
    found = _RANGE.fullmatch(entry.strip())
    assert found
    parts = _parts_of(found["first"])
    ends = [part.last for part in _parts_of(found["last"] or "") if isinstance(part, _Versions)]
    for at, part in reversed(list(enumerate(parts))):
        if isinstance(part, _Versions):
            last = (sys.maxsize, 0) if found["open"] else [part.last, *ends][-1]
            parts[at] = part._replace(last=last)
            break
    return parts


def _maybe_start(wanted: Sequence[_Part], parts: Sequence[_Part]) -> int | None:
    return next((at for at in range(len(parts)) if wanted and _follows(wanted, parts[at:])), None)


def _follows(wanted: Sequence[_Part], parts: Sequence[_Part]) -> bool:
    """Whether `parts` begin with the first of `wanted`, and have the others in order."""
    if not (used := _shared_start(wanted, parts)):
        return False
    wanted, parts = wanted[used[0] :], parts[used[1] :]
    if not wanted:
        return True
    # A version or a single letter means something only straight after its word.
    may_skip = isinstance(wanted[0], str) and len(wanted[0]) > 1
    return any(_follows(wanted, parts[at:]) for at in range(len(parts)) if may_skip or not at)


def _shared_start(wanted: Sequence[_Part], parts: Sequence[_Part]) -> tuple[int, int] | None:
    """How many parts of each say the same: a version, or a word that one of them writes as two."""
    one, other = wanted[0], parts[0]
    if isinstance(one, _Versions):
        fits = isinstance(other, _Versions) and one.first <= other.first <= one.last
        return (1, 1) if fits else None
    ways = ((1, 1), (2, 1), (1, 2))
    return next((w for w in ways if _word(wanted[: w[0]]) == _word(parts[: w[1]])), None)


def _word(parts: Sequence[_Part]) -> object:
    words = [part for part in parts if isinstance(part, str)]
    return "".join(words) if len(words) == len(parts) else object()
