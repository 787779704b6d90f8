"""Finds every built-in format's markers in a text, and says whose they are."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..mentions import is_mention
from .signs import all_signs

# A special token, or a tag that speaks of tools: the markers of formats that we do not know.
_UNKNOWN_MARKER = re.compile(
    r"<[|｜][\w:./▁-]{1,48}[|｜]>|</?[\w:|]{0,24}(?:tool|function)[\w:|]{0,24}>"
).match
_REST_OF_TAG = re.compile(r"[^<>\n]{0,80}>").match
_CODE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]+`")
# XML, HTML and ordinary writing have these too.
_EVERYDAY = re.compile(r"</?[a-z]+[>:]").fullmatch

_Search = Callable[[str, int, int], re.Match[str] | None]


class Found(NamedTuple):
    marker: str
    start: int
    end: int


class Code:
    """Where a text has Markdown's fences and inline code."""

    def __init__(self, text: str, start: int = 0, end: int | None = None) -> None:
        spans = _CODE.finditer(text, start, len(text) if end is None else end)
        self._spans = [match.span() for match in spans]

    def around(self, offset: int) -> tuple[int, int] | None:
        index = bisect_right(self._spans, (offset, 0))
        return self._spans[index - 1] if index and offset < self._spans[index - 1][1] else None


@cache
def owners() -> dict[str, list[str]]:
    """The names of the formats that have each tag, the commonest first."""
    found: dict[str, list[str]] = {}
    for name, signs in all_signs().items():
        for tag in signs.tags:
            found.setdefault(tag, []).append(name)
    return found


@cache
def turn_tokens() -> frozenset[str]:
    """These end or start a turn, and are shared too widely to say how calls are written."""
    return frozenset(token for signs in all_signs().values() for token in signs.turn_tokens)


def is_everyday(marker: str) -> bool:
    return _EVERYDAY(marker) is not None


def used_markers(
    text: str, start: int = 0, end: int | None = None, also: tuple[str, ...] = ()
) -> Iterator[Found]:
    """The tags in a range, and any of `also`, without those that prose only mentions."""
    end = len(text) if end is None else end
    next_start, tags = _starts(also)
    while candidate := next_start(text, start, end):
        start = candidate.start()
        known = (t for t in tags.get(text[start : start + 2], ()) if text.startswith(t, start, end))
        unknown = _UNKNOWN_MARKER(text, start, end)
        if not (tag := next(known, unknown[0] if unknown else "")):
            start += 1
            continue
        found = Found(tag, start, start + len(tag))
        rest = None if tag[-1] in ">]" else _REST_OF_TAG(text, found.end)
        if not is_mention(text, start, rest.end() if rest else found.end):
            yield found
        start = found.end


@lru_cache(maxsize=32)
def _starts(also: tuple[str, ...]) -> tuple[_Search, dict[str, list[str]]]:
    """Finds where a tag may start, and lists the tags by their first two characters.

    One pattern for them all would take longer to compile than most texts take to read.
    """
    tags: dict[str, list[str]] = {}
    for tag in sorted({*owners(), *also}, key=lambda tag: (-len(tag), tag)):
        tags.setdefault(tag[:2], []).append(tag)
    others = (re.escape(start) for start in tags if start[0] != "<")
    return re.compile("|".join(["<", *others])).search, tags
