"""The fresh turns that a definition must read back. None of them is used to derive it."""

from typing import NamedTuple

from .turns import Call, Turn


class Case(NamedTuple):
    what: str
    turn: Turn
    # No limit of a format excuses a plain turn.
    is_plain: bool = False


_REASONING = "Tides first.\n\nThen the moon, if 2 < 3."
_CONTENT = "Checking «Brest» now.\n\nIt won't take long."
_MARKUP = 'Say <b>high</b> [1], or {"depth": 4}:\n```\nx = f(y)\n```\nDone.'
_TIDE = Call("get_tide", {"port": "Saint Malo", "unit": "metres"})
_MOON = Call("moon_phase", {})
_WIND = Call("get_wind", {"place": "Ushant"})

# To show a user, the fullest first.
SAMPLES = tuple(
    Turn("I should look this up.", content, calls)
    for calls in ((_TIDE, _MOON), (_TIDE,))
    for content in ("Checking.", "")
)


def case_of(what: str, value: object) -> Case:
    """The value is followed by another, so that where it ends matters."""
    return Case(what, Turn(calls=(Call("save_note", {"entry": value, "title": "Log"}),)))


CASES = (
    Case("a call", Turn(calls=(_TIDE,)), True),
    Case("an answer", Turn(content=_CONTENT), True),
    Case("an answer after reasoning", Turn(_REASONING, _CONTENT), True),
    Case("a call after reasoning", Turn(_REASONING, calls=(_WIND,)), True),
    Case("a call beside content", Turn(content=_CONTENT, calls=(_WIND,)), True),
    Case("a call with no arguments", Turn(calls=(_MOON,)), True),
    Case("three calls", Turn(calls=(_WIND, _MOON, _TIDE)), True),
    Case("reasoning, content and two calls", Turn(_REASONING, _CONTENT, (_TIDE, _WIND)), True),
    Case(
        "a name with a dot and a hyphen, and a key with a hyphen",
        Turn(calls=(Call("sea.get-tide2", {"max-age": "1h", "name": "Brest"}),)),
        True,
    ),
    Case("an answer with markup and code", Turn(content=_MARKUP)),
    case_of("a whole number", -12),
    case_of("a fraction", 2.5),
    case_of("a boolean", False),
    case_of("null", None),
    case_of("a list", ["ebb", "flood"]),
    case_of("a nested object", {"at": {"lat": 48.4, "dry": True}, "marks": [1, 2]}),
    case_of("an empty string", ""),
    case_of("a string that looks like a number", "42"),
    case_of("a string that looks like JSON", '{"a": [1]}'),
    case_of("a string with quotes", 'the "Belle" isn\'t in'),
    case_of("a string with backslashes", "C:\\tides\\new"),
    case_of("a string of several lines", "if a:\n\treturn b\n\nend"),
    case_of("a string with spaces at its ends", "  low water "),
    case_of("a string with newlines at its ends", "\nlow water\n"),
    case_of("a string with markup and brackets", "<b>1 & 2</b>, x) y] z}"),
    case_of("a string beyond ASCII", "marée 潮 🌊"),
)
