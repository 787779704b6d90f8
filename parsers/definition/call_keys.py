"""The keys that several call syntaxes share."""

from .kinds import Flag, Key, Literal, Marker, Option, Section, Text
from .syntax.common import FRAMINGS, Pair

WORD = Text("[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}", "up to 64 letters, digits, '_', '.' and '-'")
FRAMING = Key(Option(FRAMINGS), "Which newlines around its markers are the template's, not text.")

_COUNTERS = ("id", "index", "number")
NAMING = Marker(needs=("name",), allows=_COUNTERS)
HEADER = Marker(needs=("name",), allows=_COUNTERS, is_header=True)


def pair_key(description: str, opener: Marker | None = None, *, required: bool = True) -> Key:
    keys = {
        "open": Key(opener or Marker(), "The marker that opens it.", required=True),
        "close": Key(Marker(), "The marker that closes it.", required=True),
    }
    return Key(Section(Pair, keys), description, required)


def literal_key(description: str) -> Key:
    return Key(Literal(), description, required=True)


CALL = pair_key("The markers around each call.")
WRAPPER = pair_key("The markers around all the calls of a turn.")
LINE_BREAKS = Key(Flag(), "The template writes a newline between markers. Both ways are read.")
