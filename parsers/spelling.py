"""How a format's chat template writes calls. The writer and the grammars both read this."""

from dataclasses import dataclass
from typing import NamedTuple

from .readers.dialects import JSON, Dialect
from .terminals import Capture, Choice, Marker, Pattern, as_terminal


@dataclass(frozen=True)
class Slot:
    """A part that differs from call to call.

    `name`, `id`, `index` (from 0) and `number` (from 1) identify a call. `envelope` is a JSON
    object with `Spelling.keys`, and `arguments` is the arguments alone. `key`, `type` and `value`
    describe one argument.
    """

    name: str
    # (as written, meaning) pairs.
    escapes: tuple[tuple[str, str], ...] = ()


Template = tuple[str | Slot, ...]

ENVELOPE = Slot("envelope")
ARGUMENTS = Slot("arguments")
VALUE = Slot("value")


_EXAMPLES = {"name": "get_time", "index": "0", "number": "1"}


class Keys(NamedTuple):
    """An envelope's keys, the usual spelling first. With no `name`, its only key is the name."""

    name: tuple[str, ...] = ("name",)
    arguments: tuple[str, ...] = ("arguments", "parameters")
    id: tuple[str, ...] = ()
    # The template writes the id, first of all.
    id_is_written: bool = False
    # It writes no space after a comma or a colon.
    compact: bool = False
    # The key of an inner object that holds the name and the arguments.
    nested_under: str = ""


class Verbatim(NamedTuple):
    """Markers between which a raw value's text means only itself, as in XML's CDATA."""

    open: str
    close: str


class Spelling(NamedTuple):
    call: Template
    # Around and between all the calls of a turn.
    begin: Template = ()
    between: Template = ()
    end: Template = ()
    # If the calls are the entries of a JSON array: how it opens, separates them and closes.
    array: tuple[str, str, str] | None = None
    keys: Keys | None = None
    dialect: Dialect = JSON
    # If arguments are tags around raw values: one of them, and its `type` for each JSON type.
    argument: Template = ()
    types: tuple[tuple[str, str], ...] = ()
    # How a value that holds markup is protected: by these markers, or else by XML's entities.
    verbatim: Verbatim | None = None
    entities: bool = False
    # Every value is JSON, strings too.
    json_values: bool = False
    # If objects and lists are such tags too: the key of a list's entries.
    item: str = ""
    # In place of the arguments, when there are none.
    no_arguments: str = ""
    # Before each call, if it is a message of its own. The call is whole without it.
    header: Template = ()


def template(*markers: Marker | Slot) -> Template:
    """Terminals as a model writes them: each choice's first option, and a slot for a capture."""
    parts: list[str | Slot] = []
    for marker in markers:
        for piece in (marker,) if isinstance(marker, Slot) else as_terminal(marker):
            match piece:
                case str() | Slot():
                    parts.append(piece)
                case Pattern():
                    parts.append(piece.written)
                case Capture(terminal=(Pattern(),)):
                    parts.append(Slot(piece.name, piece.escapes))
                case Capture():
                    parts += template(piece.terminal)
                case Choice(ahead=False):
                    parts += template(piece.options[0])
    return tuple(part for part in parts if part)


def spell(*markers: Marker) -> str:
    """The usual text of markers that have no slots."""
    return "".join(part for part in template(*markers) if isinstance(part, str))


def example(*markers: Marker) -> str:
    """Markers as a model might write them, for a message."""
    parts = (p if isinstance(p, str) else _EXAMPLES.get(p.name, "…") for p in template(*markers))
    return "".join(parts).strip()


def text_of(template: Template) -> str:
    """A template's text, with each slot's name in braces."""
    return "".join(part if isinstance(part, str) else f"{{{part.name}}}" for part in template)
