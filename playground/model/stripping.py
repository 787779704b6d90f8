"""What `skip_special_tokens` takes out of an output before a parser sees it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from parsers.inspection import Format
from playground.model.markup import any_of


def skippable_tokens(format: Format, skip_special_tokens: bool | None) -> tuple[str, ...]:
    """The tokens that go if special tokens are skipped.

    A marker that is not known to be special is ordinary, so that no guess of ours loses a call.
    But a user who forces skipping is after that very loss, and then any marker may be special.
    """
    if skip_special_tokens is False:
        return ()
    if skip_special_tokens and not format.special_tokens:
        return format.tokens
    return (*format.special_tokens, *format.stops)


def skippable_markers(format: Format) -> list[str]:
    """What forced skipping takes from a parser, which does not need an end-of-turn token."""
    return [token for token in skippable_tokens(format, True) if token not in format.stops]


def stripped_note(tokens: Iterable[str], *, forced: bool) -> str:
    why = (
        "as you asked" if forced else "as this server leaves it for these parsers and this request"
    )
    return f"skip_special_tokens is on, {why}. These were stripped: {' '.join(tokens)}"


class Stripping:
    """A text without some tokens, and the way between its offsets and those of the whole text."""

    def __init__(self, text: str, tokens: Iterable[str]) -> None:
        pattern = any_of(tokens)
        self.ranges = [match.span() for match in pattern.finditer(text)]
        self.kept = pattern.sub("", text)
        self.tokens = tuple(dict.fromkeys(text[start:end] for start, end in self.ranges))
        # How much is gone before each range, and where in the kept text the range was.
        self._gone = list(accumulate((end - start for start, end in self.ranges), initial=0))
        self._places = [
            start - gone for (start, _), gone in zip(self.ranges, self._gone, strict=False)
        ]

    def in_kept(self, offset: int) -> int:
        """An offset inside a token is where that token was."""
        count = bisect_right(self.ranges, offset, key=lambda range: range[1])
        place = offset - self._gone[count]
        return min(place, self._places[count]) if count < len(self.ranges) else place

    def in_whole(self, start: int, end: int) -> tuple[int, int]:
        """A range of the kept text, without the tokens that were at its two ends."""
        end += self._gone[bisect_left(self._places, end)]
        return min(start + self._gone[bisect_right(self._places, start)], end), end

    def chunks(self, chunks: Sequence[str]) -> list[str]:
        """What is left of each of the whole text's chunks."""
        cuts = map(self.in_kept, accumulate(map(len, chunks), initial=0))
        return [self.kept[start:end] for start, end in pairwise(cuts)]
