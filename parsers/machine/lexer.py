"""Finds a state's terminals in the text, and says when one may still be arriving."""

import re
import string
from collections.abc import Callable, Sequence
from functools import cached_property

from ..buffer import Buffer, mask
from ..readers.items import SUSPECTS
from ..states import Edge, Sink, State
from ..terminals import BLANKS, END, Lexeme, followed_by, one_of
from .patterns import NEVER, Captures, Matcher, Patterns, Vocabulary, patterns_for

# Where a turn may end and another begin, in the middle of the text.
_BETWEEN_TURNS = (Sink.CONTENT, Sink.REASONING, Sink.STRAY)

# For each edge, `None` unless its terminal may still be arriving.
Awaited = tuple[str | None, ...]


class Lexer:
    """The terminals of one state, and then the end-of-turn token that any state may meet.

    The first of some `matchers` to find anything decides. The `lastgroup` of its match is a key of
    `edges`, or `None` if the text there has to wait.
    """

    def __init__(self, state: State, vocabulary: Vocabulary) -> None:
        stop = one_of(*vocabulary.stops)
        header = followed_by(*((BLANKS, text) for text in vocabulary.headers))
        self.end_of_stream = Edge((stop, END), state.name)
        self.ends_of_turn = [self.end_of_stream]
        if state.sink in _BETWEEN_TURNS:
            self.ends_of_turn.append(Edge((stop, header), state.name))
        without_tools = vocabulary._replace(offered=())
        terminals = tuple(edge.terminal for edge in state.edges)
        self._own = patterns_for(terminals, vocabulary if state.names_tools else without_tools, "_")
        self._vocabulary = without_tools
        # A checkpoint's suffix may stand anywhere after a token's first character.
        fixed = 1 if vocabulary.suffix else 2
        self._stop_starts = tuple(
            mask(text, vocabulary.special)[:fixed] for text in vocabulary.stops
        )
        self._stop_firsts = {start[0] for start in self._stop_starts}
        self.match = self._own.match
        self.matchers: tuple[Matcher, Matcher] = self._own.match, self._match_first_end
        ends = [f"end{number}" for number in range(len(self.ends_of_turn))]
        self.edges = dict(
            zip(self._own.names + ends, (*state.edges, *self.ends_of_turn), strict=True)
        )
        self.captures: dict[str, Captures] = self._own.captures | {name: [] for name in ends}

    @cached_property
    def _ends(self) -> Patterns:
        """These take the longest to compile, and most outputs hold nothing like a stop token."""
        return patterns_for(tuple(e.terminal for e in self.ends_of_turn), self._vocabulary, "end")

    def _may_start_a_stop(self, view: str, pos: int) -> bool:
        return view.startswith(self._stop_starts, pos) or view[pos : pos + 2] in self._stop_firsts

    def _match_first_end(self, view: str, pos: int) -> re.Match[str] | None:
        if not self._may_start_a_stop(view, pos):
            return None
        self.matchers = self._own.match, self._ends.match
        return self._ends.match(view, pos)

    def final_matchers(self, patient: bool) -> Sequence[Matcher]:
        """Once the stream has ended, only a `patient` caller waits, for text that never comes."""
        whole = self._own.match_whole, self._ends.match_whole
        return (*whole, *self.matchers) if patient else whole

    def search(self, view: str, pos: int, matchers: Sequence[Matcher]) -> re.Match[str] | None:
        """The first match from `pos` on."""
        next_start = self._next_start
        while candidate := next_start(view, pos):
            pos = candidate.start()
            for match in matchers:
                if found := match(view, pos):
                    return found
            pos += 1
        return None

    def plain_until(self, view: str, pos: int, end: int) -> int:
        """The first place in a range where a terminal may start, or else its `end`."""
        candidate = self._next_start(view, pos, end)
        return candidate.start() if candidate else end

    def is_plain(self, text: str) -> bool:
        """True only if no terminal can start anywhere in `text`."""
        return text != "" and not self._next_start(text)

    def awaited(self, buffer: Buffer) -> Awaited:
        """Which terminals the unread text could still become."""
        return self._own.awaited(buffer.view, buffer.pos) + self._ends.awaited(
            buffer.view, buffer.pos
        )

    def edges_of(self, awaited: Awaited) -> list[Edge]:
        pairs = zip(self.edges.values(), awaited, strict=True)
        return [edge for edge, flag in pairs if flag is not None]

    @cached_property
    def firsts(self) -> frozenset[str]:
        """The characters with which a terminal can start."""
        tried = {*self._own.source, *self._stop_firsts, *string.printable}
        return frozenset(c for c in tried if self.match(c, 0) or self._may_start_a_stop(c, 0))

    @cached_property
    def firsts_or_escaped(self) -> frozenset[str]:
        """With those that JSON escapes in a string."""
        return self.firsts | SUSPECTS

    @cached_property
    def _next_start(self) -> Callable[..., re.Match[str] | None]:
        """Finds a terminal's first character, unless the one after it is known to rule it out."""
        own, ends = self._own.match, self._may_start_a_stop
        starts = []
        for first in sorted(self.firsts):
            pairs = (first + second for second in string.printable)
            dead = "".join(pair[1] for pair in pairs if not (own(pair, 0) or ends(pair, 0)))
            starts.append(re.escape(first) + (f"(?![{re.escape(dead)}])" if dead else ""))
        return re.compile("|".join(starts) or NEVER).search


def lexeme_of(match: re.Match[str], captures: Captures, buffer: Buffer) -> Lexeme:
    text, base = buffer.text, buffer.base
    found = {}
    for capture, group in captures:
        left, right = match.span(group)
        if left >= 0:
            captured = text[left:right]
            for written, meaning in capture.escapes:
                captured = captured.replace(written, meaning)
            found[capture.name] = Lexeme(captured, base + left, base + right, {})
    left, right = match.span()
    return Lexeme(text[left:right], base + left, base + right, found)
