"""Rewrites a bounded regular expression into one for the text that it may still be waiting on.

This is partial matching, done with `re`. The `regex` package has it built in, but takes several
times as long, and the lexer asks at nearly every chunk of a marker.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"(?s)(\(\?:|\[(?:\\.|[^\]\\])+\]|\\.|.)(\?[?+]?|\{(\d+),(\d+)\}[?+]?)?",
).findall

# Each character of a run nests one group deeper, and `re` compiles by recursion.
_LONGEST_RUN = 32

Token = tuple[str, str, str, str]


class _Item(NamedTuple):
    """Something that stands `least` to `most` times, and the ways to run out inside it once."""

    source: str
    unfinished: list[str]
    least: int = 1
    most: int = 1
    # That count, as it was written.
    quantifier: str = ""


def unfinished(source: str) -> str:
    """Matches where some path through `source` reads all the text, and wants more.

    `source` may hold characters, classes, `(?:…)`, `|`, `?` and `{m,n}`, lazy or possessive too.
    The text is not empty.
    """
    return "|".join(_alternatives(iter(_TOKEN(source + ")"))).unfinished) or "(?!)"


def _alternatives(tokens: Iterator[Token]) -> _Item:
    """A group, read up to its `)`."""
    options: list[list[_Item]] = [[]]
    for atom, *count in tokens:
        if atom == ")":
            break
        if atom == "|":
            options.append([])
        else:
            options[-1].append(
                _alternatives(tokens) if atom == "(?:" else _counted(atom, [], count)
            )
    source = "|".join("".join(map(_whole, items)) for items in options)
    ways = dict.fromkeys(way for items in options for way in _sequence(_joined(items)))
    return _counted(f"(?:{source})", list(ways), count)


def _counted(source: str, ways: list[str], count: list[str]) -> _Item:
    written, least, most = count
    if not written:
        return _Item(source, ways)
    return _Item(source, ways, int(least or 0), int(most or 1), written)


def _whole(item: _Item) -> str:
    return item.source + item.quantifier


def _joined(items: list[_Item]) -> Iterator[_Item]:
    """Runs of single characters as one item each, which keeps the result small."""
    run: list[str] = []
    for item in (*items, None):
        if item and not (item.quantifier or item.unfinished):
            run.append(item.source)
            continue
        for first in range(0, len(run), _LONGEST_RUN):
            *most, last = run[first : first + _LONGEST_RUN]
            start = "(?:".join(most) + "|)" * (len(most) - 1)
            yield _Item("".join(most) + last, [start + r"\Z"] if most else [])
        run = []
        if item:
            yield item


def _sequence(items: Iterator[_Item]) -> list[str]:
    """The ways to run out after the first character."""
    ways: list[str] = []
    for distance, item in enumerate(reversed(list(items))):
        past = [_whole(item) + _or_end(ways)] if distance else []
        if item.most == 1:
            ways = item.unfinished + past
        elif past and item.least <= 1 and not item.unfinished:
            ways = past
        else:
            ways = [f"{item.source}{{0,{item.most - 1}}}{_or_end(item.unfinished)}", *past]
    return ways


def _or_end(ways: list[str]) -> str:
    return f"(?:{'|'.join(ways)}|\\Z)" if ways else r"\Z"
