"""Finds every built-in format's markers in a text, and says whose they are."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..format import Format
from ..formats import all_formats
from ..mentions import is_mention

# A special token, or a tag that speaks of tools: the markers of formats that we do not know.
_UNKNOWN_MARKER = r"<[|｜][\w:./▁-]{1,48}[|｜]>|</?[\w:|]{0,24}(?:tool|function)[\w:|]{0,24}>"
_REST_OF_TAG = re.compile(r"[^<>\n]{0,80}>").match
_CODE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]+`")
# XML, HTML and ordinary writing have these too.
_EVERYDAY = re.compile(r"</?[a-z]+[>:]").fullmatch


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


@lru_cache(maxsize=128)
def tags_of(format: Format) -> tuple[str, ...]:
    """The markers that look like markup, and so are telling wherever they stand."""
    tags = [m for m in format.markers if len(m) > 3 and m[0] in "<[]｜"]
    return tuple(dict.fromkeys([*tags, *format.stops, *format.headers]))


@cache
def owners() -> dict[str, list[Format]]:
    """The formats that have each tag, the commonest first."""
    found: dict[str, list[Format]] = {}
    for format in all_formats():
        for tag in tags_of(format):
            found.setdefault(tag, []).append(format)
    return found


@cache
def turn_tokens() -> frozenset[str]:
    """These end or start a turn, and are shared too widely to say how calls are written."""
    return frozenset(token for each in all_formats() for token in (*each.stops, *each.headers))


def is_everyday(marker: str) -> bool:
    return _EVERYDAY(marker) is not None


def used_markers(
    text: str, start: int = 0, end: int | None = None, also: tuple[str, ...] = ()
) -> Iterator[Found]:
    """The tags in a range, and any of `also`, without those that prose only mentions."""
    for match in _pattern(also).finditer(text, start, len(text) if end is None else end):
        rest = None if match[0][-1] in ">]" else _REST_OF_TAG(text, match.end())
        if not is_mention(text, match.start(), (rest or match).end()):
            yield Found(match[0], *match.span())


@lru_cache(maxsize=32)
def _pattern(also: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted({*owners(), *also}, key=lambda tag: (-len(tag), tag))
    return re.compile("|".join([*map(re.escape, longest_first), _UNKNOWN_MARKER]))
