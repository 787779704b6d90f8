"""Compiles terminals to regular expressions."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..buffer import mask
from ..suffix import Suffix
from ..terminals import (
    BLANKS,
    MAX_NAME,
    Capture,
    Choice,
    End,
    Offered,
    Pattern,
    Piece,
    Terminal,
    one_of,
    pieces_in,
)
from .prefixes import unfinished

# Some servers let a model write several end-of-turn tokens in a row.
MAX_STOPS = 4
NEVER = r"[^\s\S]"

Matcher = Callable[[str, int], re.Match[str] | None]
# Each capture of a terminal, with the name of its group.
Captures = list[tuple[Capture, str]]


class Vocabulary(NamedTuple):
    """What a terminal's meaning depends on, besides its own pieces."""

    stops: tuple[str, ...]
    headers: tuple[str, ...]
    offered: tuple[str, ...] = ()
    special: tuple[str, ...] = ()
    suffix: Suffix | None = None


class Patterns:
    """Some terminals, of which the first that matches wins.

    The `lastgroup` of a match is one of `names`, or `None` if more text could change what matches.
    """

    def __init__(self, terminals: tuple[Terminal, ...], vocabulary: Vocabulary, tag: str) -> None:
        named = {f"{tag}{number}": terminal for number, terminal in enumerate(terminals)}
        self.names = list(named)
        # An empty group after each terminal lets `re` rule it out by its first character alone.
        whole = [f"{_source(each, vocabulary, name)}(?P<{name}>)" for name, each in named.items()]
        self.source = "|".join(whole) or NEVER
        self._growing = [unfinished(_source(each, vocabulary, None)) for each in terminals]
        # Once a terminal is settled, nothing waits for the later ones.
        pattern = re.compile(
            "|".join(map("|".join, zip(self._growing, whole, strict=True))) or NEVER
        )
        self.match: Matcher = pattern.match
        self.captures = {name: _captures(each, pattern, name) for name, each in named.items()}

    @cached_property
    def match_whole(self) -> Matcher:
        """For a stream that has ended."""
        return re.compile(self.source).match

    def awaited(self, view: str, pos: int) -> tuple[str | None, ...]:
        """For each terminal, `None` unless the text from `pos` on could still become it."""
        return self._match_each_growing(view, pos).groups()  # type: ignore[union-attr]

    @cached_property
    def _match_each_growing(self) -> Matcher:
        return re.compile("".join(f"(?:(?={source})()|)" for source in self._growing)).match


# Many states have the same terminals, and compiling is most of what a first parse costs.
patterns_for = lru_cache(maxsize=1024)(Patterns)


@lru_cache(maxsize=256)
def whole_pattern(terminal: Terminal) -> re.Pattern[str]:
    """Finds the terminal in a complete text. A capture's group is its name and an underscore."""
    return re.compile(_source(terminal, Vocabulary((), ()), "_"))


def _source(terminal: Terminal, vocabulary: Vocabulary, suffix: str | None) -> str:
    """A regular expression. A `suffix` names its groups; `None` gives one for `unfinished`."""
    return "".join(_piece_source(piece, vocabulary, suffix) for piece in terminal)


def _piece_source(piece: Piece, vocabulary: Vocabulary, suffix: str | None) -> str:
    match piece:
        case str():
            return _literal_source(piece, vocabulary)
        case Pattern():
            return f"(?:{piece.source})" if "|" in piece.source else piece.source
        case Capture():
            inside = _source(piece.terminal, vocabulary, suffix)
            return f"(?P<{piece.name}{suffix}>{inside})" if suffix else inside
        case Choice() if piece.ahead:
            options = _piece_source(Choice(piece.options), vocabulary, suffix and "")
            return options if suffix is None else f"(?={options})"
        case Choice():
            return _any([_source(option, vocabulary, suffix) for option in piece.options])
        case Offered():
            return _any([re.escape(name) for name in vocabulary.offered if len(name) <= MAX_NAME])
        case End():
            stop = _source((BLANKS, one_of(*vocabulary.stops)), vocabulary, suffix)
            # Until the stream has ended, the end is a character that never comes.
            end = NEVER if suffix is None else r"\Z"
            return f"(?:{stop}){{0,{MAX_STOPS}}}{BLANKS.source}{end}"


def _literal_source(literal: str, vocabulary: Vocabulary) -> str:
    masked, suffix = mask(literal, vocabulary.special), vocabulary.suffix
    if not suffix:
        return re.escape(masked)
    cuts = [0, *(cut for place in suffix.places_in(literal) for cut in place), len(masked)]
    pieces = (masked[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return suffix.pattern.join(map(re.escape, pieces))


def _any(sources: list[str]) -> str:
    return f"(?:{'|'.join(sources)})" if sources else NEVER


def _captures(terminal: Terminal, pattern: re.Pattern[str], suffix: str) -> Captures:
    groups = {p.name + suffix: p for p in pieces_in(terminal) if isinstance(p, Capture)}
    return [(capture, group) for group, capture in groups.items() if group in pattern.groupindex]
