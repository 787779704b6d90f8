"""Chooses, of all the calls in a step, those that tell how its delta came about."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from types import CodeType
from typing import Any

from .line_tracer import Call, LineTracer
from .sketches import SEQUENCES, fields, is_record

# What engines call the parts of a delta, in the objects that their parsers return.
_TEXT_FIELDS = ("content", "normal_text", "reasoning", "reasoning_content", "reasoning_text")
_CALL_FIELDS = ("arguments", "parameters", "name")
_DEPTH = 5
_ENTRIES = 16
_PIECES = 3


def makers_of(sent: Mapping[str, Any] | None, calls: Sequence[Call]) -> list[Call]:
    """For each part of a delta or a message, the first call that gave it back.

    A call that put it in a field of a delta counts before one that only passed the text along.
    """
    if not sent:
        return []
    carried = [(call, list(_strings(call.value, "", _DEPTH))) for call in calls]
    makers = []
    for names, piece in list(_pieces(sent))[:_PIECES]:
        named = [(c, text) for c, texts in carried for key, text in texts if key in names]
        found = (
            [call for call, text in named if text == piece]
            or [call for call, texts in carried if any(text == piece for _, text in texts)]
            # A step's several deltas were joined, or the server reworded what it was given.
            or [call for call, text in named if text.strip() and text in piece]
            or [call for call, _ in named]
        )
        makers += found[:1]
    return makers


def telling_calls(
    tracer: LineTracer,
    makers: list[Call],
    parsers: Collection[object],
    new: Mapping[CodeType, int],
    *,
    failed: bool,
) -> list[Call]:
    """The most telling first. `new` counts each function's lines that never ran before."""
    calls = tracer.calls()
    last = {call.code: call for call in calls}
    by_size = sorted(last.values(), key=lambda call: -len(tracer.lines[call.code]))
    own = [c for parser in parsers for c in by_size if c.locals.get("self") is parser]
    errors = [call for pair in reversed(tracer.errors) for call in pair]
    if failed:
        errors = [call for call in errors if call.event == "raise"]
    novel = sorted((c for c in by_size if new.get(c.code)), key=lambda call: -new[call.code])
    callers = [call.caller for call in makers if call.caller in calls]
    if failed or not makers:
        leading = [*errors[:2], *makers, *own[:1]]
    else:
        leading = [*makers, *errors[:2], *callers]
    # What a function gave back while an exception left it is no return.
    left = {(call.code, call.line) for pair in tracer.errors for call in pair}
    ranked = dict.fromkeys([*leading, *novel[:3], *own[:1], *errors, *by_size])
    return [
        call
        for call in ranked
        if call
        and not (call.event == "return" and call.value is None and (call.code, call.line) in left)
    ]


def _pieces(sent: Mapping[str, Any]) -> Iterator[tuple[Collection[str], str]]:
    for call in sent.get("tool_calls") or ():
        function = call.get("function", call)
        if piece := function.get("arguments") or function.get("name"):
            yield _CALL_FIELDS, piece
    for key in ("content", "reasoning"):
        if sent.get(key):
            yield _TEXT_FIELDS, sent[key]


def _strings(value: object, key: object, depth: int) -> Iterator[tuple[object, str]]:
    """The strings in a returned value, each with the name of its field."""
    if isinstance(value, str):
        if value:
            yield key, value
        return
    entries: Sequence[tuple[object, object]] = ()
    if isinstance(value, dict):
        entries = list(value.items()) if len(value) <= _ENTRIES else ()
    elif isinstance(value, SEQUENCES):
        names = getattr(value, "_fields", [key] * _ENTRIES)
        entries = list(zip(names, value, strict=False))
    elif is_record(value) or type(value).__name__.endswith("Result"):
        entries = fields(value)
    for name, entry in entries if depth else ():
        yield from _strings(entry, name, depth - 1)
