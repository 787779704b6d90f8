"""How much a block can tell about what went wrong."""

import re
from enum import IntEnum

from parsers.inspection import maybe_best_detection
from playground.inputs.paste import Paste
from playground.inputs.reports import markers

_GAP = r"(?:\(\.\.\.\)|\[\.\.\.\]|…|[\[(<](?:truncated|snip)[\])>])"
# In the place of arguments or of a value. Inside a string, it does no harm.
_MASK = r"(?:(?<=[{(\[])|(?<=\": ))(?:\*{3,}+|(?i:<redacted>|\[redacted\]))(?=[,})\]])"
_SKETCH = re.compile(r"(?:[>{\[]|: ) ?(?:\.\.\.|…) ?[<}\],]|<function-name>")
# Detection is given only the start of a long output.
_LONGEST_SAMPLE = 5_000


class Rank(IntEnum):
    """From the best to diagnose to the worst."""

    # The model's own text, with a call.
    RAW = 0
    # Markup, but no call that any format reads, or in a server's reply.
    MARKED = 1
    PARSED = 2
    # It is shortened, a sketch, or has only thinking.
    PARTIAL = 3
    PLAIN = 4
    # A capture that no reader could read.
    UNREAD = 5
    # An error that quotes nothing, and so cannot be run.
    NO_OUTPUT = 6


def rank_of_text(text: str) -> Rank:
    if is_shortened(text) or _SKETCH.search(text[:200]):
        return Rank.PARTIAL if markers.looks_like_output(text) else Rank.PLAIN
    use = markers.maybe_first_use(text)
    start = max(use.start() - 200, 0) if use else 0
    best = maybe_best_detection(text[start : start + _LONGEST_SAMPLE])
    if best and (best.calls or best.damage):
        return Rank.RAW
    return Rank.MARKED if markers.looks_like_output(text) else Rank.PARTIAL if best else Rank.PLAIN


def rank_of_capture(paste: Paste) -> Rank:
    if paste.deltas is None:
        rank = rank_of_text(paste.text)
        return rank if is_shortened(paste.text) else min(rank, Rank.PARSED)
    return Rank.MARKED if markers.looks_like_output(paste.text) else Rank.PARSED


def is_shortened(text: str) -> bool:
    return maybe_gap(text) is not None


def maybe_gap(text: str) -> int | None:
    """Where the reporter first left part of it out."""
    text = text.rstrip()
    inside = re.search(rf"(?m)^ *+{_GAP} *+$|\.\.\. ?[\[(<](?:truncated|snip)|{_MASK}", text)
    found = inside or re.compile(rf"(?:{_GAP}|[^\w.]\.\.\.)\Z").search(text, max(len(text) - 20, 0))
    return found.start() if found else None
