"""Decide where a text is cut into chunks.

Cuts are the end offsets of the chunks, in code points. The last is the length of the text, and an
empty text has none.
"""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from playground.inputs.paste import Paste
from playground.inputs.tokenizers import token_ends
from playground.model.errors import InputError
from playground.model.markup import any_of

# Long enough to hold a whole marker now and then, short enough to cut most of them.
MAX_RANDOM_CHUNK = 12

# Twenty digits hold any 64-bit seed, and stay clear of Python's limit on converting to int.
_NUMBER = r"[0-9]{1,20}"
_SIZE = rf"(?!0+$){_NUMBER}"

_OFFSETS = rf"({_NUMBER}(\s*,\s*{_NUMBER})*)?"
_NEEDS_SIZE = "needs a size: a whole number, 1 or more"

# For each kind: how it is spelled, what may follow the colon, and that rule in the page's words.
_KINDS = {
    "whole": ("whole", "", "Leaving the text in one chunk takes no number"),
    "chars": ("chars:N", _SIZE, f"Chunking by characters {_NEEDS_SIZE}"),
    "markers": ("markers:N", _SIZE, f"Chunking with markers whole {_NEEDS_SIZE}"),
    "random": ("random:SEED", _NUMBER, "Random chunking needs a seed: a whole number, 0 or more"),
    "tokens": ("tokens:N", _SIZE, f"Chunking by tokens {_NEEDS_SIZE}"),
    "recorded": ("recorded", "", "Chunking as recorded takes no number"),
    "cuts": ("cuts:A,B,...", _OFFSETS, "Cutting by hand needs offsets with commas, such as 3, 9"),
}
SPELLINGS = ", ".join(spelling for spelling, _, _ in _KINDS.values())


class Chunking(NamedTuple):
    """A rule for cutting: `chars:4` is the kind `chars` with the numbers `(4,)`."""

    kind: str
    numbers: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.kind}:{','.join(map(str, self.numbers))}" if self.numbers else self.kind


def read_chunking(spelling: str) -> Chunking:
    kind, colon, argument = (part.strip() for part in spelling.partition(":"))
    if kind not in _KINDS:
        raise InputError(f"Unknown chunking {kind!r}. Choose from {SPELLINGS}.")
    spelled, pattern, rule = _KINDS[kind]
    if not re.fullmatch(pattern, argument):
        # The page writes the colon itself, so only someone who typed the rule needs its spelling.
        raise InputError(f"{rule}." if colon else f"{rule}. Write it as {spelled}.")
    return Chunking(kind, tuple(map(int, re.findall(_NUMBER, argument))))


def default_chunking(paste: Paste) -> Chunking:
    return Chunking("markers", (4,)) if paste.cuts is None else Chunking("recorded")


def cut(
    paste: Paste, chunking: Chunking, *, markers: Sequence[str] = (), tokenizer: str | None = None
) -> tuple[int, ...]:
    """The cuts that `chunking` makes. `markers:N` keeps `markers` whole."""
    length = len(paste.text)
    offsets: Iterable[int]
    match chunking.kind, chunking.numbers:
        case "recorded", _:
            return _recorded(paste)
        case "chars", [size]:
            offsets = range(size, length, size)
        case "markers", [size]:
            offsets = _around_markers(paste.text, size, markers)
        case "random", [seed]:
            offsets = _at_random(length, seed)
        case "tokens", [size]:
            offsets = _between_tokens(paste.text, size, tokenizer)
        case _:  # `cuts` lists its offsets, and `whole` has none.
            offsets = sorted(chunking.numbers)
    # The offsets come in order, so repeats are neighbours, and no set of millions is needed.
    inner = (offset for offset, _ in groupby(offsets) if 0 < offset < length)
    return (*inner, length) if length else ()


def _recorded(paste: Paste) -> tuple[int, ...]:
    if paste.cuts is None:
        raise InputError(
            "The input has no recorded chunks. "
            "Give a list of chunks or a log, or choose another chunking."
        )
    return paste.cuts


def _around_markers(text: str, size: int, markers: Sequence[str]) -> Iterator[int]:
    """Each marker is a chunk, and counting restarts after it. The earliest wins, then longest."""
    start = 0
    for marker in any_of(markers).finditer(text):
        yield from range(start, marker.start(), size)
        yield marker.start()
        start = marker.end()
    yield from range(start, len(text), size)


def _at_random(length: int, seed: int) -> Iterator[int]:
    generator = random.Random(seed)
    offset = 0
    while offset < length:
        # Only `random()` is promised to give the same sequence in every version of Python.
        offset += 1 + int(generator.random() * MAX_RANDOM_CHUNK)
        yield offset


def _between_tokens(text: str, size: int, tokenizer: str | None) -> list[int]:
    if tokenizer is None:
        raise InputError("Chunking by tokens needs a tokenizer: give a Hub name or a folder.")
    return token_ends(text, tokenizer)[size - 1 :: size]
