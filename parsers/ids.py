"""Ids for the calls that the model gave none."""

import os
import random
from functools import cache
from string import hexdigits
from typing import NamedTuple


class Ids(NamedTuple):
    """The shape of a generated call id. With no `length`, ids count up from zero."""

    prefix: str = "call_"
    alphabet: str = hexdigits[:16]
    length: int | None = 24


USUAL_IDS = Ids()


class IdMaker:
    def __init__(self, shape: Ids, seed: int | str | None) -> None:
        self._shape = shape
        self._random_bytes = os.urandom if seed is None else random.Random(seed).randbytes
        # Asking the system costs more than the rest of an id, so it is asked for several at once.
        self._ids_at_once = 8 if seed is None else 1
        self._letters = ""
        self._next_number = 0

    def id_for(self, given: str | None) -> str:
        """The model's own id if it gave one. Counting goes on from the highest number seen."""
        prefix, alphabet, length = self._shape
        if given is None and length is not None:
            if not self._letters:
                drawn = self._random_bytes(length * self._ids_at_once)
                self._letters = drawn.translate(_letters(alphabet)).decode()
            given, self._letters = prefix + self._letters[:length], self._letters[length:]
        elif given is None:
            given = str(self._next_number)
        if given.isdecimal() and len(given) < 10:
            self._next_number = max(self._next_number, int(given) + 1)
        return given


@cache
def _letters(alphabet: str) -> bytes:
    """A letter for each value of a byte."""
    return (alphabet * 256)[:256].encode()
