"""The kinds of value that a key of a definition can have."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

# A definition, or a part of one, as JSON values.
Document = dict[str, Any]


class Flag(NamedTuple):
    """`true` or `false`."""


class Number(NamedTuple):
    least: int
    most: int


class Text(NamedTuple):
    """Text that is not looked for in the output, so that renaming leaves it alone."""

    pattern: str
    # The pattern in words, to follow "must be".
    expected: str


class Option(NamedTuple):
    """One of a few words, each with what it stands for."""

    meanings: Mapping[str, object]


class Literal(NamedTuple):
    """Text that the model writes, with no placeholders."""

    # It has a role of its own, so no other marker may read the same.
    distinct: bool = True


class Marker(NamedTuple):
    """Text that the model writes, perhaps with placeholders, optional parts and alternatives."""

    # The slots that it must hold, and those that it may.
    needs: tuple[str, ...] = ()
    allows: tuple[str, ...] = ()
    # It is only tried where it is expected. So it may begin with a slot and end by looking ahead.
    is_header: bool = False


class ListOf(NamedTuple):
    item: "Kind"
    least: int = 0
    # Every marker in a list is tried at each place where one may start.
    most: int = 16


class MapOf(NamedTuple):
    key: Text
    value: "Kind"


class Key(NamedTuple):
    kind: "Kind"
    description: str
    required: bool = False


class Section(NamedTuple):
    """A JSON object. Once its values are read, they are the keyword arguments of `build`."""

    build: Callable[..., object]
    keys: Mapping[str, Key]
    # What it looks like in the output.
    example: str = ""


class Variants(NamedTuple):
    """A JSON object whose `selector` key says which section it is."""

    selector: str
    sections: Mapping[str, Section]


Kind = Flag | Number | Text | Option | Literal | Marker | ListOf | MapOf | Section | Variants
