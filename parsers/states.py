"""The table that the machine runs: states, and the edges between them.

`definition/` compiles a format's definition to such a table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from typing import Any, NamedTuple

from .readers.dialects import JSON, Dialect
from .terminals import OFFERED, Lexeme, Marker, Piece, Terminal, as_terminal, pieces_in

CONTENT = "CONTENT"
REASONING = "REASONING"


# These two are integers because those hash without a Python-level call.
class Sink(IntEnum):
    """Where a state sends the text that is not one of its terminals."""

    CONTENT = auto()
    REASONING = auto()
    RAW_VALUE = auto()
    STRAY = auto()  # dropped, with a diagnostic unless it is blank
    BLANKS = auto()  # blanks are framing, and any other text is unexpected
    NOTHING = auto()  # any text is unexpected
    REST_OF_CALL = auto()  # dropped, minding its quotes and brackets

    # These read one literal, and then take the state's `otherwise` edge.
    NAME = auto()
    ID = auto()
    ARGUMENTS = auto()
    VALUE = auto()
    IGNORED = auto()


LITERAL_SINKS = (Sink.NAME, Sink.ID, Sink.ARGUMENTS, Sink.VALUE, Sink.IGNORED)


class Level(IntEnum):
    """What an entry on the bracket stack opened. Each level is open at most once."""

    BLOCK = auto()  # reasoning or an answer
    TAG = auto()  # announces calls, and has no closer
    WRAPPER = auto()
    LIST = auto()
    CALL = auto()
    BODY = auto()
    VALUE = auto()


# One of the functions in `machine/actions/`. It gets the machine's `Context` and the matched text.
Action = Callable[[Any, Lexeme], None]


class Edge(NamedTuple):
    """A transition. With no terminal it consumes nothing, and may require an open level."""

    terminal: Terminal
    to: str
    actions: tuple[Action, ...] = ()
    inside: Level | None = None


def on(terminal: Marker, to: str, *actions: Action) -> Edge:
    return Edge(as_terminal(terminal), to, actions)


def go(to: str, *actions: Action, inside: Level | None = None) -> Edge:
    return Edge((), to, actions, inside)


@dataclass(frozen=True, eq=False)
class State:
    """The earliest terminal in the text wins, and on a tie the one listed first."""

    name: str
    sink: Sink
    edges: tuple[Edge, ...] = ()
    # The first of these that applies is taken on unexpected text, or once a literal is read.
    otherwise: tuple[Edge, ...] = ()
    # Where to go when the call turns out to be malformed.
    broken: str = CONTENT
    # If the stream ends here, the call lacks nothing but its closer.
    closable: bool = False
    # That closer is an end-of-turn token, which servers take off, so it is not missed.
    closed_by_stop: bool = False
    # If it ends inside one of the terminals, that text is a cut-off marker and not prose.
    strict: bool = False
    dialect: Dialect = JSON
    # What must come next, in words, if anything else makes the call malformed.
    expects: str = ""
    # Each does in one match what several edges do in turn, of which only the last sends anything.
    # They are tried first, unless the parser is being watched.
    shortcuts: tuple[Edge, ...] = ()

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(piece for edge in self.edges for piece in pieces_in(edge.terminal))

    @cached_property
    def names_tools(self) -> bool:
        return OFFERED in self.pieces
