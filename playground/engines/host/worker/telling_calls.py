"""Chooses, of all the calls in a step, those that tell how its delta came about."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from types import CodeType, FunctionType
from typing import Any

from .line_tracer import Call, LineTracer
from .sketches import SEQUENCES, fields, is_record

# What engines call the parts of a delta, in the objects that their parsers return.
_TEXT_FIELDS = ("content", "normal_text", "reasoning", "reasoning_content", "reasoning_text")
_CALL_FIELDS = ("arguments", "parameters", "name")
_DEPTH = 5
_ENTRIES = 16
_PIECES = 3


def makers_of(sent: Mapping[str, Any] | None, part: object, calls: Sequence[Call]) -> list[Call]:
    """For each part of a delta or a message, the first call that gave it back.

    A call that put it in a field of a delta counts before one that only passed the text along.
    """
    if not sent:
        return []
    carried = [(call, list(_strings(call.value, "", _DEPTH))) for call in calls]
    makers = []
    for names, piece in _pieces(sent, part)[:_PIECES]:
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
    parsers: Sequence[type],
    new: Mapping[CodeType, int],
    *,
    failed: bool,
) -> list[Call]:
    """The most telling first. `new` counts each function's lines that never ran before."""
    calls = tracer.calls()
    last = {call.code: call for call in calls} | {call.code: call for call in makers}
    files = [file for parser in parsers for file in _files_of(parser)]
    # The parsers' own files come before what they inherit and what serves them.
    nearest = sorted(
        (call for call in last.values() if call.code.co_name != "__init__"),
        key=lambda c: (
            [*files, c.code.co_filename].index(c.code.co_filename),
            -len(tracer.lines[c.code]),
        ),
    )
    novel = sorted((c for c in nearest if new.get(c.code)), key=lambda call: -new[call.code])
    errors = [call for pair in reversed(tracer.errors) for call in pair]
    errors = [call for call in errors if call.event == "raise" or not failed]
    # What the server swallows away from its parsers is seldom about the text.
    of_parsers = [call for call in errors if failed or _is_under(call, parsers)]
    callers = [call.caller for call in makers[:1] if call.caller and call.caller in calls]
    entries = [_outermost(call) for call in nearest[:1]]
    if failed or not makers:
        leading = [
            *of_parsers[:2],
            *makers,
            *(call for call in entries if call in calls),
            *nearest[:1],
        ]
    else:
        leading = [
            makers[0],
            *_feeders(makers[0], calls)[:1],
            *of_parsers[:1],
            *callers,
            *makers[1:],
        ]
    ranked = dict.fromkeys([*leading, *novel[:3], *nearest[:2], *errors, *nearest])
    # A server's generator that waits for the next chunk has decided nothing.
    return sorted(ranked, key=lambda call: call.event == "pause")


def _feeders(maker: Call, calls: Sequence[Call]) -> list[Call]:
    """The maker's own calls that worked out the very text that it put in the delta."""
    texts = {text for _, text in _strings(maker.value, "", _DEPTH)}
    return [c for c in calls if c.caller is maker and isinstance(c.value, str) and c.value in texts]


def _is_under(call: Call | None, parsers: Sequence[type]) -> bool:
    while call and type(call.locals.get("self")) not in parsers:
        call = call.caller
    return call is not None


def _files_of(parser: type) -> list[str]:
    methods = (item for item in vars(parser).values() if isinstance(item, FunctionType))
    return [method.__code__.co_filename for method in methods][:1]


def _outermost(call: Call) -> Call:
    """The call by which its file was entered."""
    while call.caller and call.caller.code.co_filename == call.code.co_filename:
        call = call.caller
    return call


def _pieces(sent: Mapping[str, Any], part: object) -> list[tuple[Collection[str], str]]:
    """The texts that were sent, each with the fields that may hold it. The wrong one is first."""
    calls = [
        (call.get("index", place), call.get("function", call))
        for place, call in enumerate(sent.get("tool_calls") or ())
    ]
    key = "arguments" if any(function.get("arguments") for _, function in calls) else "name"
    pieces: list[tuple[object, Collection[str], Any]]
    pieces = [(index, _CALL_FIELDS, function.get(key)) for index, function in calls]
    pieces += [(field, _TEXT_FIELDS, sent.get(field)) for field in ("content", "reasoning")]
    pieces.sort(key=lambda piece: piece[0] != part)
    return [(names, text) for _, names, text in pieces if text]


def _strings(value: object, key: object, depth: int) -> Iterator[tuple[object, str]]:
    """The strings in a returned value, each with the name of its field."""
    if isinstance(value, str):
        if value:
            yield key, value
        return
    entries: Sequence[tuple[object, object]] = ()
    if isinstance(value, dict):
        entries = [(None, entry) for entry in value.values()] if len(value) <= _ENTRIES else ()
    elif isinstance(value, SEQUENCES):
        names = getattr(value, "_fields", [key] * _ENTRIES)
        entries = list(zip(names, value, strict=False))
    elif is_record(value):
        entries = fields(value)
    for name, entry in entries if depth else ():
        yield from _strings(entry, name, depth - 1)
