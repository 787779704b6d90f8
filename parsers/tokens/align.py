"""Finds where in a chunk's text its special tokens stand, without a tokenizer.

Tokens at either end of the chunk are placed exactly. One between ordinary tokens is found by its
text; if that is also typed nearby, the occurrence nearest to where the ids put it is taken.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection

# Start, end and text. The range is empty if the detokenizer left the token's text out.
Found = tuple[int, int, str]


def align(text: str, tokens: list[str | None], needed: Collection[str], remedy: str) -> list[Found]:
    """`tokens` has the text of each special token, and `None` for each ordinary one.

    Raises `ValueError`, with the `remedy`, if one of the `needed` cannot be placed.
    """
    if not any(tokens):
        return []
    trailing = []
    count, limit = len(tokens), len(text)
    while count and (token := tokens[count - 1]):
        start = limit - len(token) if text.endswith(token, 0, limit) else limit
        trailing.append((start, limit, token))
        count, limit = count - 1, start
    return _align_forwards(text[:limit], tokens[:count], needed, remedy) + trailing[::-1]


def _align_forwards(
    text: str, tokens: list[str | None], needed: Collection[str], remedy: str
) -> list[Found]:
    left = Counter(token for token in tokens if token)
    if not left:
        return []
    spelled = {token: [m.start() for m in re.finditer(re.escape(token), text)] for token in left}
    ordinary_width = (len(text) - sum(map(len, left.elements()))) / tokens.count(None)
    found = []
    pos = ordinary = 0
    for token in tokens:
        if token is None:
            ordinary += 1
            continue
        left[token] -= 1
        if ordinary:
            start = _nearest(spelled[token], pos, pos + ordinary * ordinary_width, left[token])
        else:
            start = pos
        if start is not None:
            pos, ordinary = start + len(token) * text.startswith(token, start), 0
            found.append((start, pos, token))
        elif token in needed:
            raise ValueError(f"The chunk's ids hold {token!r} but its text does not. {remedy}")
    return found


def _nearest(starts: list[int], first: int, expected: float, reserved: int) -> int | None:
    """The start nearest to `expected`, from `first` on, that leaves `reserved` more after it."""
    low, high = bisect_left(starts, first), len(starts) - reserved
    if low >= high:
        return None
    after = bisect_left(starts, expected, low, high)
    neighbours = starts[max(after - 1, low) : min(after + 1, high)]
    return min(neighbours, key=lambda start: abs(start - expected))
