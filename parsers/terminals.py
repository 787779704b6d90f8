"""The pieces that a terminal is made of.

A terminal is a tuple of pieces, and a plain string is a literal piece. Every piece has a bounded
length, so the lexer never holds or re-reads more than a constant amount of text.
"""

from collections.abc import Iterator
from dataclasses import dataclass

# Longer than any indentation a model writes between two tags.
MAX_BLANKS = 64
# Chat Completions allows 64 characters in a tool's name; MCP servers and schema keys run longer.
MAX_NAME = 256


@dataclass(frozen=True)
class Pattern:
    """A bounded regular expression, as `machine.prefixes` reads them. `label` is for prose."""

    source: str
    label: str = ""
    # What a chat template writes here.
    written: str = ""


@dataclass(frozen=True)
class Capture:
    """Text that an action needs, such as the `name` or a `key`."""

    name: str
    terminal: "Terminal"
    # (as written, meaning) pairs, undone in this order.
    escapes: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Choice:
    """One of several terminals, which is only looked at, not consumed, if `ahead`."""

    options: tuple["Terminal", ...]
    ahead: bool = False


@dataclass(frozen=True)
class End:
    """The end of the output, after any blanks and end-of-turn tokens."""


@dataclass(frozen=True)
class Offered:
    """The name of a tool that the caller offered."""


Piece = str | Pattern | Capture | Choice | End | Offered
Terminal = tuple[Piece, ...]
Marker = Piece | Terminal

END = End()
OFFERED = Offered()
BLANKS = Pattern(rf"[ \t\r\n]{{0,{MAX_BLANKS}}}")
SPACES = Pattern(rf"[ \t]{{0,{MAX_BLANKS}}}")
# Possessive, since no marker starts with one. It is tried at every place in a long run of them.
NEWLINES = Pattern(rf"\n{{0,{MAX_BLANKS}}}+")
ONE_NEWLINE = Pattern(r"\n?")
ONE_SPACE = Pattern(" ?", written=" ")
# Where nothing delimits a name, it runs over the characters that tools are named with.
NAME_CHARACTER = r"[\w.:/@-]"


def as_terminal(pieces: Marker) -> Terminal:
    return pieces if isinstance(pieces, tuple) else (pieces,)


def one_of(*options: Marker) -> Choice:
    return Choice(tuple(map(as_terminal, options)))


def optional(*pieces: Piece) -> Choice:
    return Choice((pieces, ()))


def blanks(written: str) -> Pattern:
    """Any blanks, where the template writes these."""
    return Pattern(BLANKS.source, written=written)


def followed_by(*options: Marker) -> Choice:
    return Choice(tuple(map(as_terminal, options)), ahead=True)


def capture(name: str, characters: str) -> Capture:
    """Capture a run of `characters`, given as a regular expression for one of them."""
    return Capture(name, (Pattern(f"{characters}{{1,{MAX_NAME}}}", name.upper()),))


def label(terminal: Terminal) -> str:
    """A short spelling for people, without the optional blanks and the lookahead."""
    return "".join(map(_piece_label, terminal))


def _piece_label(piece: Piece) -> str:
    match piece:
        case str():
            return piece.replace("\n", "\\n")
        case Pattern():
            return piece.label
        case Capture():
            return label(piece.terminal)
        case Choice():
            return "" if piece.ahead or not piece.options else label(piece.options[0])
        case End():
            return "end of turn"
        case Offered():
            return "TOOL"


def pieces_in(terminal: Terminal) -> Iterator[Piece]:
    """Every piece, at any depth."""
    for piece in terminal:
        yield piece
        if isinstance(piece, Capture):
            yield from pieces_in(piece.terminal)
        elif isinstance(piece, Choice):
            for option in piece.options:
                yield from pieces_in(option)


class Lexeme:
    """The text that a terminal matched, with its input range, and the same for each capture."""

    __slots__ = ("captures", "end", "start", "text")

    def __init__(self, text: str, start: int, end: int, captures: dict[str, "Lexeme"]) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.captures = captures


def place(start: int, end: int) -> Lexeme:
    """A range of the input, for an action that no terminal set off."""
    return Lexeme("", start, end, {})
