"""The short path: a chunk of plain text, or from inside a string, becomes one event."""

from collections.abc import Callable

from ..definition import Sink
from ..events import Arguments, Event
from ..readers.strings import escape
from .driver import Machine

# The test that a chunk must pass, how it is rewritten if it is, the list that it joins, and its
# event's type and call's index.
Lane = tuple[
    Callable[[str], object], Callable[[str], str] | None, list[str], type[Event], int | None
]


def maybe_lane(machine: Machine) -> Lane | None:
    """Open only while nothing is held, so that it gives just what the machine would."""
    turn, tape, node = machine.turn, machine.tape, machine.node
    if tape.pos < len(tape.text) or turn.swallowing:
        return None
    call = turn.call
    if call is None:
        channel = turn.channel
        if channel.begun and node.is_prose:
            return node.lexer.is_plain, None, channel.parts, channel.event, None
    elif call.index is not None:
        if turn.field and turn.field.streams and (run := turn.field.reader.verbatim):
            return run.fullmatch, None, call.parts, Arguments, call.index
        if turn.raw and turn.raw.streams and node.sink is Sink.RAW_VALUE:
            return node.lexer.is_plain, escape, call.parts, Arguments, call.index
    return None
