"""Actions on a call's arguments: their keys, and the raw values that stand between tags."""

from functools import lru_cache
from typing import NamedTuple

from ...readers.entities import decoded
from ...readers.raw import ANY_JSON, STRING, RawReader
from ...readers.scalars import excerpt
from ...schema import ANY_TYPE, Parameters, shared_types, types_named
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
    # Every value is JSON, whatever the schema says.
    always_json: bool = False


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


def schema_of_call(context: Context) -> Parameters | None:
    name = context.current_call.name
    return (context.calls.schemas or {}).get(name.text) if name else None


def warn_of_no_schema(context: Context, key: str, argument: Lexeme) -> None:
    """`argument` is the call's own key, at or under which the value stands."""
    message = f"No schema gives a type for {excerpt(key)}, so it stays a string."
    context.warn(argument, "no_schema", message)


# Users' definitions bring typings of their own.
@lru_cache(maxsize=64)
def begins_value(typing: Typing) -> Action:
    def begin_value(context: Context, lexeme: Lexeme) -> None:
        call, key = context.current_call, lexeme.captures["key"]
        schema = schema_of_call(context)
        types = schema.allowed_types(key.text) if schema else frozenset()
        if hint := lexeme.captures.get("hint"):
            named = types_named(hint.text)
            types = (shared_types([types, named]) or types) if types else named
        may_nest = key.text in typing.nests and len(call.keys) == 1
        nests = may_nest and schema is not None and not schema.declares(key.text)
        if typing.always_json:
            types = ANY_JSON
        elif stated := lexeme.captures.get("type"):
            types = STRING if stated.text == typing.string else ANY_JSON
            if stated.text not in typing.known:
                message = f"{excerpt(stated.text)} stands where a type belongs, and was dropped."
                context.warn(stated, "stray_text", message)
        elif not types and typing.guesses:
            types = ANY_TYPE
        elif not types:
            warn_of_no_schema(context, key.text, key)
            types = STRING
        context.raw = RawReader(call.lead, types, lexeme.end, nests=nests)
        context.calls.write(call, context.raw.begin(), lexeme.start, lexeme.end)

    return begin_value


def add_to_value(context: Context, text: str, lexeme: Lexeme) -> None:
    """What a terminal matched is no marker, but stands for `text` in the raw value."""
    assert context.raw, "a format's edges begin a value before they add to it"
    context.calls.write(context.current_call, context.raw.read(text), lexeme.start, lexeme.end)
    context.out.mark(lexeme.start, lexeme.end, "argument")


def decode_entity(context: Context, lexeme: Lexeme) -> None:
    add_to_value(context, decoded(lexeme.text), lexeme)


def check_repeated_key(context: Context, closer: Lexeme) -> None:
    """A closing tag with another key still ends the value."""
    key, opened = closer.captures.get("key"), context.current_call.last_key
    if key and key.text != opened:
        message = f"The tag that closes {excerpt(opened)} has the key {excerpt(key.text)}."
        context.warn(key, "stray_closer", message)


def end_value(context: Context, lexeme: Lexeme) -> None:
    raw, context.raw = context.raw, None
    assert raw, "a format's edges begin a value before they end it"
    text, diagnostics = raw.end(lexeme.start)
    end = lexeme.end if raw.streams else lexeme.start
    context.calls.write(context.current_call, text, lexeme.start, end)
    for diagnostic in diagnostics:
        context.tentative.report(diagnostic)
