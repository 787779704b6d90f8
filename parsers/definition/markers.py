"""Reads a marker as a definition spells it.

A marker is a string, a list of markers in a row, or an object with one of `FORMS` as its only key.
In a string, `{word}` and `{word:word}` are placeholders, and any other brace is text.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..terminals import Capture, Marker, Piece, as_terminal, followed_by, one_of, optional
from .placeholders import CLASSES, FILLERS, SLOTS, CharacterClass

FORMS = ("one_of", "optional", "followed_by", "id", "text")

_PLACEHOLDER = re.compile(r"(\{[a-z_]+(?::[a-z_]+)?\})")


class Placeholder(NamedTuple):
    name: str
    class_name: str = ""

    def __str__(self) -> str:
        return f"{{{self.name}:{self.class_name}}}" if self.class_name else f"{{{self.name}}}"

    @property
    def character_class(self) -> CharacterClass:
        return CLASSES.get(self.class_name) or SLOTS.get(self.name) or FILLERS[self.name]


def split(spelling: str) -> Iterator[str | Placeholder]:
    for index, part in enumerate(_PLACEHOLDER.split(spelling)):
        if index % 2:
            yield Placeholder(*part[1:-1].split(":"))
        elif part:
            yield part


def read_marker(value: Any) -> Marker:
    """A string if the marker is one piece of text, which makes it a single token."""
    if isinstance(value, str):
        pieces = tuple(map(_piece, split(value)))
        return pieces[0] if len(pieces) == 1 else pieces
    if isinstance(value, list):
        return tuple(piece for item in value for piece in as_terminal(read_marker(item)))
    [(form, inside)] = value.items()
    if form == "text":
        return str(inside)
    if form == "one_of":
        return one_of(*map(read_marker, inside))
    terminal = as_terminal(read_marker(inside))
    if form == "id":
        return Capture("id", terminal)
    return optional(*terminal) if form == "optional" else followed_by(terminal)


def _piece(part: str | Placeholder) -> Piece:
    if isinstance(part, str):
        return part
    characters = part.character_class
    if part.name in FILLERS:
        return characters.matcher("")
    return Capture(part.name, (characters.matcher(part.name.upper()),), characters.escapes)


def renamed_marker(value: Any, rename: Callable[[str], str]) -> Any:
    """The marker, with `rename` applied to each piece of its text."""
    if isinstance(value, list):
        return [renamed_marker(item, rename) for item in value]
    if isinstance(value, dict):
        [(form, inside)] = value.items()
        return {form: rename(inside) if form == "text" else renamed_marker(inside, rename)}
    parts = [rename(part) if isinstance(part, str) else part for part in split(value)]
    spelling = "".join(map(str, parts))
    if list(split(spelling)) == parts:
        return spelling
    # A new name holds what would be read as a placeholder.
    pieces = [{"text": part} if isinstance(part, str) else str(part) for part in parts]
    return pieces if len(pieces) > 1 else pieces[0]
