"""Where reasoning ends in a run of token ids, which may include the prompt."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..format import Format


class Split(NamedTuple):
    # `None` if the last turn has no marker that says.
    reasoning_ended: bool | None
    content_start: int


class _Found(NamedTuple):
    """A marker, and the range of ids that spell it."""

    marker: str
    start: int
    end: int


def split_at_reasoning(
    ids: Sequence[int], special: Mapping[int, str], format: Format, starts_in_reasoning: bool
) -> Split:
    """As in the parser, an open thinking block heeds only its own markers."""
    pairs = [pair for block in format.thinking_blocks for pair in block.spellings]
    if pairs and not any(_is_spelled(closer, special) for _, closer in pairs):
        raise ValueError(
            f"To find {pairs[0][1]!r} in ids, special_tokens must hold its every token."
        )
    markers = [*format.headers, *(m for pair in pairs for m in pair), *format.openers_in_reasoning]
    alike = set(format.thinking.spellings if format.thinking else ())
    split, open_pair = Split(None, 0), pairs[0] if starts_in_reasoning else None
    for marker, start, end in reversed([*_last_turn(ids, special, markers, format.headers)]):
        pair = next((pair for pair in pairs if marker in pair), None)
        if pair and (open_pair in (None, pair) or {open_pair, pair} <= alike):
            closes = marker == pair[1] and (open_pair is not None or marker != pair[0])
            split, open_pair = Split(closes, end), None if closes else pair
        elif marker in format.headers:
            split = Split(None, end)
        elif not pair and not split.reasoning_ended:
            split, open_pair = Split(True, start), None
    return split


def _last_turn(
    ids: Sequence[int], special: Mapping[int, str], markers: list[str], headers: tuple[str, ...]
) -> Iterator[_Found]:
    """Its markers, last first, back to its header. Earlier turns do not count."""
    longest = max(map(len, markers), default=0)
    # The text from `index` on, as far as it is known and a marker could reach.
    ahead = ""
    for index in reversed(range(len(ids))):
        ahead = (special[ids[index]] + ahead)[:longest] if ids[index] in special else ""
        if marker := ahead and next(filter(ahead.startswith, markers), None):
            yield _Found(marker, index, _index_after(marker, index, ids, special))
            if marker in headers:
                return


def _index_after(marker: str, index: int, ids: Sequence[int], special: Mapping[int, str]) -> int:
    left = len(marker)
    while left > 0:
        left -= len(special[ids[index]])
        index += 1
    return index


def _is_spelled(marker: str, special: Mapping[int, str]) -> bool:
    rest = marker
    for text in sorted(
        (text for text in special.values() if text in marker), key=len, reverse=True
    ):
        rest = rest.replace(text, "")
    return not rest
