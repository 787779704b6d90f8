"""Where reasoning ends in a run of token ids, which may include the prompt."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..format import Format
from ..spelling import spell


class Split(NamedTuple):
    # `None` if the last turn has no marker that says.
    reasoning_ended: bool | None
    content_start: int


def split_at_reasoning(ids: Sequence[int], special: Mapping[int, str], format: Format) -> Split:
    """Scans backwards, and stops at the turn's header because earlier turns do not count."""
    verdicts: dict[str, bool | None] = dict.fromkeys(format.headers)
    if format.thinking:
        closer = spell(format.thinking.closer)
        _check_spelled(closer, special)
        verdicts |= {spell(format.thinking.opener): False, closer: True}
    markers = [*verdicts, *format.openers_in_reasoning]
    longest = max(map(len, markers), default=0)
    split, call_opener = Split(None, 0), None
    # The text from `index` on, as far as it is known and a marker could reach.
    ahead = ""
    for index in reversed(range(len(ids))):
        ahead = (special[ids[index]] + ahead)[:longest] if ids[index] in special else ""
        marker = next(filter(ahead.startswith, markers), None) if ahead else None
        if marker in verdicts:
            split = Split(verdicts[marker], _index_after(marker, index, ids, special))
            break
        if marker:
            call_opener = index
    return split if split.reasoning_ended or call_opener is None else Split(True, call_opener)


def _index_after(marker: str, index: int, ids: Sequence[int], special: Mapping[int, str]) -> int:
    left = len(marker)
    while left > 0:
        left -= len(special[ids[index]])
        index += 1
    return index


def _check_spelled(closer: str, special: Mapping[int, str]) -> None:
    rest = closer
    for text in sorted(
        (text for text in special.values() if text in closer), key=len, reverse=True
    ):
        rest = rest.replace(text, "")
    if rest:
        raise ValueError(f"To find {closer!r} in ids, special_tokens must hold its every token.")
