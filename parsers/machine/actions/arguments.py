"""Actions on a call's arguments: their keys, and the raw values that stand between tags."""

from functools import lru_cache
from typing import NamedTuple

from ...readers.raw import ANY_JSON, STRING, RawReader
from ...readers.scalars import excerpt
from ...schema import ANY_TYPE
from ...states import Action
from ...terminals import Lexeme
from ..context import Context


class Typing(NamedTuple):
    """What decides a raw value's type, besides the tool's schema."""

    # The value of the tag's `type` capture that marks a string. Any other marks JSON.
    string: str | None = None
    # All the values that it is meant to have.
    known: frozenset[str] = frozenset()
    # With no attribute and no schema, try JSON before keeping the text.
    guesses: bool = False
    # A first key with one of these names, which the tool lacks, may hold all the arguments.
    nests: tuple[str, ...] = ()


def open_arguments(context: Context, _: Lexeme) -> None:
    context.calls.open_arguments(context.current_call)


def await_value(context: Context, lexeme: Lexeme) -> None:
    """Hold a comma or key back until its value starts."""
    context.current_call.waiting_from = lexeme.start


def take_key(context: Context, lexeme: Lexeme) -> None:
    call = context.current_call
    if not call.keys:
        context.calls.open_arguments(call)
    if call.waiting_from is None:
        call.waiting_from = lexeme.start
    context.calls.add_key(call, lexeme.captures["key"])


# Users' definitions bring typings of their own.
@lru_cache(maxsize=64)
def begins_value(typing: Typing) -> Action:
    def begin_value(context: Context, lexeme: Lexeme) -> None:
        call, key = context.current_call, lexeme.captures["key"]
        schema = (context.calls.schemas or {}).get(call.name.text) if call.name else None
        types = schema.allowed_types(key.text) if schema else frozenset()
        may_nest = key.text in typing.nests and len(call.keys) == 1
        nests = may_nest and schema is not None and not schema.declares(key.text)
        if stated := lexeme.captures.get("type"):
            types = STRING if stated.text == typing.string else ANY_JSON
            if stated.text not in typing.known:
                message = f"{excerpt(stated.text)} stands where a type belongs, and was dropped."
                context.warn(stated, "stray_text", message)
        elif not types and typing.guesses:
            types = ANY_TYPE
        elif not types:
            message = f"No schema gives a type for {excerpt(key.text)}, so it stays a string."
            context.warn(key, "no_schema", message)
            types = STRING
        context.raw = RawReader(call.lead, types, lexeme.end, nests=nests)
        context.calls.write(call, context.raw.begin(), lexeme.start, lexeme.end)

    return begin_value


def end_value(context: Context, lexeme: Lexeme) -> None:
    raw, context.raw = context.raw, None
    assert raw, "a format's edges begin a value before they end it"
    text, diagnostics = raw.end(lexeme.start)
    end = lexeme.end if raw.streams else lexeme.start
    context.calls.write(context.current_call, text, lexeme.start, end)
    for diagnostic in diagnostics:
        context.tentative.report(diagnostic)
