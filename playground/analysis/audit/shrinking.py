"""Simpler versions of a case. Each is still a well-formed turn, as a cut of its text is not."""

from collections.abc import Iterator
from typing import Any

from playground.analysis.audit.turns import (
    FINEST,
    PLAIN_CALL,
    PLAIN_TEXT,
    WHOLE,
    Call,
    Case,
    Turn,
    Writer,
)

_PLAIN_PROSE = "Hello."
_PLAIN_NUMBERS = (7, -7, 0.5)
_PLAIN_KEYS = ("port", "days", "note")


def simpler_cases(case: Case, writer: Writer) -> Iterator[Case]:
    """The largest steps come first, and no chain of steps comes back to where it began."""
    # With these two, a shorter text does not move the cuts away from the place that matters.
    if case.chunking != FINEST:
        yield case._replace(chunking=FINEST)
        if case.chunking != WHOLE:
            yield case._replace(chunking=WHOLE)
    for turn in _turns(case.turn):
        simpler = writer.maybe_case(turn, case.chunking)
        if simpler and simpler.text != case.text:
            yield simpler


def _turns(turn: Turn) -> Iterator[Turn]:
    calls = turn.calls
    yield Turn((PLAIN_CALL,))
    texts = {
        name: text for name in ("reasoning", "before", "after") if (text := getattr(turn, name))
    }
    for name in texts:
        yield _with_text(turn, name, "")
    if turn.reasoning:
        # To an engine with no reasoning parser, it is just text.
        yield turn._replace(reasoning="", before=turn.reasoning)
    if calls[1:]:
        yield from (turn._replace(calls=(call,)) for call in calls)
    if calls[2:]:
        yield from (turn._replace(calls=calls[:n] + calls[n + 1 :]) for n in range(len(calls)))
    for n, call in enumerate(calls):
        for simpler in _calls(call):
            yield turn._replace(calls=(*calls[:n], simpler, *calls[n + 1 :]))
    for name, text in texts.items():
        if text != _PLAIN_PROSE:
            yield from (_with_text(turn, name, each) for each in (_PLAIN_PROSE, *_pieces(text)))


def _with_text(turn: Turn, name: str, text: str) -> Turn:
    change: dict[str, Any] = {name: text.strip()}
    return turn._replace(**change)


def _calls(call: Call) -> Iterator[Call]:
    name, arguments = call
    if call == PLAIN_CALL:
        return
    yield PLAIN_CALL
    if name != PLAIN_CALL.name:
        yield call._replace(name=PLAIN_CALL.name)
    yield from (Call(name, simpler) for simpler in _objects(arguments))
    if len(arguments) <= len(_PLAIN_KEYS):
        yield Call(name, dict(zip(_PLAIN_KEYS, arguments.values(), strict=False)))


def _objects(members: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if len(members) > 1:
        yield from ({key: value} for key, value in members.items())
    if len(members) > 2:
        yield from ({k: v for k, v in members.items() if k != key} for key in members)
    for key, value in members.items():
        yield from ({**members, key: simpler} for simpler in _values(value))


def _values(value: Any) -> Iterator[Any]:
    if value == PLAIN_TEXT:
        return
    yield PLAIN_TEXT
    if isinstance(value, dict):
        yield from value.values()
        yield from _objects(value)
    elif isinstance(value, list):
        yield from value
        by_place = {str(place): item for place, item in enumerate(value)}
        yield from (list(each.values()) for each in _objects(by_place))
    elif isinstance(value, str):
        yield from _pieces(value)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        rank = _PLAIN_NUMBERS.index(value) if value in _PLAIN_NUMBERS else None
        yield from _PLAIN_NUMBERS[:rank]
        if rank is None and value < 0:
            yield -value


def _pieces(text: str) -> Iterator[str]:
    """The text without a half, then a quarter, and so on. It never becomes empty."""
    size = len(text) // 2
    while size:
        yield from (text[:at] + text[at + size :] for at in range(0, len(text), size))
        size //= 2
