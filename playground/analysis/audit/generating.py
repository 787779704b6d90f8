"""Seeded cases. Most have one awkward thing each, so that one fault does not hide another."""

import random
from collections.abc import Iterator, Sequence
from keyword import iskeyword
from typing import Any, TypeVar

from parsers.inspection import Format
from playground.analysis.audit.turns import (
    FINEST,
    PLAIN_CALL,
    USUAL,
    Call,
    Case,
    Chunking,
    Turn,
    Writer,
)

Item = TypeVar("Item")

_KEYS = ("port", "days", "note", "depth", "unit")
_SECOND_CALL = Call("moon", {"phase": "full"})
_PROSE = ("Let me look that up.", "Checking the tables now.", "One moment, please.")
_THOUGHTS = ("The user wants the tide.", "I need the tables first.", "Two steps will do.")
_AWKWARD_PROSE = (
    "If a < b, then b > a.",
    "See [1] and [the tables](t.html).",
    "The set {1, 2} is small.",
    "First line.\n\nSecond line.",
    "Marée haute à 6 h, 潮 🌊.",
    'It\'s "high" at six.',
)
_NEGATIVE = (-0.25, -0.5, -0.75, -0.125)
_QUOTES = ('say "hi"', '"', 'a "b" c')
_BOOLEANS = (True, False)
# No float is a whole number, since an engine that sends 3 for 3.0 has not changed its value.
_EXPONENTS = (1e-07, 2.5e-21, -3e-09)
_EMPTY: Sequence[Any] = ([], {})
_BRACKETS = ("a}b", "f(x[0])", "]", "{ open", "x), y(")
# Each row is one kind of value. Those that find the most faults come first.
_VALUES: tuple[Sequence[Any], ...] = (
    _NEGATIVE,
    _QUOTES,
    ({"low": {"at": 6}}, {"at": {"port": "Brest"}, "days": 2}),
    ("Tromsø", "潮汐表", "déjà vu"),
    ("",),
    _BOOLEANS,
    (-5, -12, -300),
    _EXPONENTS,
    ("one\ntwo", "a\n\nb", "if x:\n    y()"),
    ("C:\\tides\\new", "a\\", "\\d+\\.\\d"),
    ([1, 2, 3], ["Brest", "Cork"], [[1, 2], [3]], [{"at": 6}, {"at": 18}]),
    (None,),
    (0, 7, 1250),
    (0.5, 12.75, 0.001),
    _EMPTY,
    ("it's", "'", "l'eau d'ici"),
    ("🌊", "tide 🌊 high", "𝛑"),
    _BRACKETS,
    ("a < b", "<b>high</b>", "x > 1", "R&D &amp; more"),
    ("42", "true", "null", "007", '{"a": 1}', "[1]"),
    (" lead", "trail ", "  both  "),
    ("a\tb", "a\r\nb"),
    ("a, b=c", "key: value"),
    (9007199254740993, 12345678901234567890),
)
# A parser that closes open brackets for itself can get these right only at the top.
_ALSO_NESTED = (_NEGATIVE, _QUOTES, _BOOLEANS, _EXPONENTS, _EMPTY, _BRACKETS)
_NAMES = ("get_tide_2", "get-tide", "getTide")
_ODD_KEYS = ("name", "arguments", "type", "max_depth", "from", "high-water")
_MIXTURES = 6
_TOKENS_A_CHUNK = (2, 3, 4, 8, None)
# A format that can write nothing in this many rounds never will.
_EMPTY_ROUNDS = 2


def generate(writer: Writer, seed: int, only: Chunking | None = None) -> Iterator[Case]:
    """No case comes twice. A shorter audit has the first cases of a longer one."""
    dice, empty = _Dice(seed), 0
    seen: set[str] = set()
    while empty < _EMPTY_ROUNDS:
        before = len(seen)
        turns = list(_turns(writer.format, dice))
        sizes = [Chunking(USUAL.characters, dice.pick(_TOKENS_A_CHUNK)) for _ in turns]
        written = [writer.maybe_case(turn, USUAL) for turn in turns]
        # Every turn comes once before any comes again, and it then has another chunking.
        for shift in range(3):
            for number, case in enumerate(written):
                chunking = only or (USUAL, FINEST, sizes[number])[(number + shift) % 3]
                if case and (case := case._replace(chunking=chunking)).key not in seen:
                    seen.add(case.key)
                    yield case
        empty = 0 if len(seen) > before else empty + 1


class _Dice:
    """Only `random()` is promised to give the same sequence in every version of Python."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random() * len(items))]

    def some(self, items: Sequence[Item], most: int) -> list[Item]:
        return sorted(items, key=lambda _: self._random())[:most]


def _turns(format: Format, dice: _Dice) -> Iterator[Turn]:
    plain = (PLAIN_CALL,)
    kinds = [*_VALUES, *_marker_like(format)]
    flat = [_with(dice.some(kind, 2)) for kind in kinds]
    deep = [_with([{"at": {"low": dice.pick(kind)}}]) for kind in _ALSO_NESTED]
    values = [*deep[:1], *flat, *deep[1:]]
    # A Python call with any other name or key is not Python.
    names, keys = (
        [w for w in words if not format.spelling.dialect.python or _is_a_python_name(w)]
        for words in (_NAMES, _ODD_KEYS)
    )
    shapes = [
        Turn(plain),
        Turn((PLAIN_CALL, _SECOND_CALL)),
        Turn((Call("moon", {}),)),
        Turn(plain, reasoning=dice.pick(_THOUGHTS)),
        Turn(plain, before=dice.pick(_PROSE)),
        Turn(before=dice.pick(_PROSE)),
        Turn(plain, after=dice.pick(_PROSE)),
        Turn(reasoning=dice.pick(_THOUGHTS), before=dice.pick(_PROSE)),
        Turn((PLAIN_CALL, Call("tide", {"port": "Cork"}), _SECOND_CALL)),
        Turn(before=dice.pick(_AWKWARD_PROSE)),
        Turn(plain, before=dice.pick(_AWKWARD_PROSE)),
        Turn(plain, reasoning=dice.pick(_AWKWARD_PROSE)),
        Turn((PLAIN_CALL._replace(name=dice.pick(names)),)),
        Turn((Call("tide", dict.fromkeys(dice.some(keys, 2), "Brest")),)),
    ]
    for pair in zip(shapes, values, strict=False):
        yield from pair
    yield from values[len(shapes) :]
    for _ in range(_MIXTURES):
        yield _mixture(format, dice, kinds)


def _is_a_python_name(word: str) -> bool:
    return word.isidentifier() and not iskeyword(word)


def _with(values: Sequence[Any]) -> Turn:
    return Turn((Call(PLAIN_CALL.name, dict(zip(_KEYS, values, strict=False))),))


def _mixture(format: Format, dice: _Dice, kinds: Sequence[Sequence[Any]]) -> Turn:
    def value() -> Any:
        leaf = dice.pick(dice.pick(kinds))
        return dice.pick([leaf, leaf, [leaf], {"at": {"low": leaf}}])

    calls = tuple(
        Call(name, {key: value() for key in dice.some(_KEYS, dice.pick((0, 1, 2, 3)))})
        for name in dice.some(("tide", "moon", "wind"), dice.pick((1, 1, 2, 3)))
    )
    reasoning = dice.pick(("", *_THOUGHTS[:1])) if format.thinking else ""
    return Turn(calls, reasoning, dice.pick(("", "", *_PROSE[:1])))


def _marker_like(format: Format) -> list[Sequence[str]]:
    """Strings with most of a marker and, where quotes protect it, with a whole one.

    A token that ends a turn, or that a server strips, could not reach a parser inside a value,
    and nor could one that has no text.
    """
    unreachable = [*format.stops, *format.headers, *format.special_tokens]
    markers = [m for m in format.markers if m == m.strip() and not m[0].isalnum()]
    usable = [m for m in markers if not any(token in m for token in unreachable)]
    parts = [f"a {marker[: max(2, len(marker) // 2)]} b" for marker in usable]
    is_quoted = not (format.spelling.argument or format.spelling.dialect.token)
    wholes = [f"a {marker} b" for marker in usable if is_quoted and not format.needs_token_ids]
    return [kind for kind in (parts, wholes) if kind]
