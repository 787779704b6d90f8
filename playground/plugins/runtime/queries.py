"""Where reasoning ends among token ids, for a server that must know when to start a grammar."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from parsers import StreamParser

if TYPE_CHECKING:
    from .model import Model

# Enough tokens for any marker and the blanks after it, even at a byte a token.
TAIL = 64


class Queries:
    """Only the last turn counts. A marker of several tokens is found among their characters."""

    def __init__(self, model: "Model") -> None:
        self._model = model
        format, ids = model.format, {text: number for number, text in model.markers.items()}
        closers = [closer for _, closer in model.spellings]
        self._by_id = bool(closers) and closers[0] in ids
        # The tokens that end reasoning by themselves, and of those the ones that open a call.
        self.call_opener_ids = frozenset(ids[t] for t in format.openers_in_reasoning if t in ids)
        ends = {ids[closer] for closer in closers if closer in ids} | self.call_opener_ids
        self.end_ids = frozenset(ends if self._by_id else ())
        letters = "".join([*format.literals, *map("".join, model.spellings)])
        special = model.markers if self._by_id else {ord(c): c for c in letters}
        self._parsers = {
            opened: StreamParser(format, starts_in_reasoning=opened, special_tokens=special)
            for opened in (False, True)
        }
        self._spell = cache(lambda number: [ord(c) for c in model.decode([number])])

    def has_ended(self, ids: Sequence[int]) -> bool:
        return self._parsers[False].is_reasoning_end(self._spelled(self._last_turn(ids)))

    def ends_in(self, ids: Sequence[int], new_ids: Sequence[int]) -> bool:
        """`ids` end with `new_ids`. This takes the same time however long they are."""
        if self._by_id:
            return not self.end_ids.isdisjoint(new_ids)
        return self.has_ended([ids[at] for at in range(len(ids))[-TAIL - len(new_ids) :]])

    def content_ids(self, ids: Sequence[int], opened: bool = True) -> list[int]:
        """Those that come after reasoning."""
        if not self._model.spellings:
            return list(ids)
        turn = self._last_turn(ids)
        left = len(self._parsers[opened].content_ids(self._spelled(turn)))
        if not self._by_id:
            sizes = accumulate(len(self._spell(number)) for number in reversed(turn))
            left = sum(size <= left for size in sizes)
        return turn[len(turn) - left :]

    def count_reasoning(self, ids: Sequence[int], opened: bool) -> int:
        """The tokens of an output that come before its content, apart from special ones."""
        before = ids[: len(ids) - len(self.content_ids(ids, opened))]
        return sum(number not in self._model.special for number in before)

    def _last_turn(self, ids: Sequence[int]) -> list[int]:
        """A stop token at the very end closes that turn, and opens no other."""
        start = self._model.turn_start(ids[:-1] if self._model.has_stopped(ids) else ids)
        return list(ids[start:])

    def _spelled(self, ids: list[int]) -> list[int]:
        return ids if self._by_id else [c for number in ids for c in self._spell(number)]
