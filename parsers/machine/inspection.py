"""What a debugger sees between chunks. Nothing here changes the machine."""

from functools import lru_cache

from ..definition import Sink
from ..terminals import label
from .calls import Call
from .driver import Machine
from .lexer import Awaited, Lexer
from .turn import Turn

# Where held text starts, and why it is held.
Hold = tuple[int, str]


def stack(machine: Machine) -> list[str]:
    tape, entries = machine.tape, machine.turn.open_since(0)
    # An envelope's keys are terminals, so their quotes are still in the lexer's hands.
    if machine.node.skips_blanks and tape.text.count('"', tape.pos) % 2:
        entries.append('"')
    return entries


def withheld_suffix(turn: Turn) -> str:
    if turn.call is None or turn.call.index is None:
        return ""
    if turn.field and turn.field.streams:
        return turn.field.reader.suffix + "}"
    return '"}' if turn.raw and turn.raw.streams else "}"


def maybe_hold(machine: Machine) -> Hold | None:
    turn, tape = machine.turn, machine.tape
    if tape.final:
        return None
    if turn.tentative_from is not None:
        hold: Hold | None = turn.tentative_from, "This may start a call or be prose."
    else:
        hold = _hold_in_call(turn, turn.call) if turn.call else None
    if hold is None and tape.pos < len(tape.text):
        hold = (
            tape.base + tape.pos,
            _may_start(machine.node.lexer, machine.node.lexer.awaited(tape)),
        )
    channel = turn.channel
    if not channel.begun and channel.blanks_to == (hold[0] if hold else tape.end):
        alone = "Blanks alone count as no text, so they wait for some."
        return channel.blanks_from, hold[1] if hold else alone
    return hold


@lru_cache(maxsize=1024)
def _may_start(lexer: Lexer, awaited: Awaited) -> str:
    labels = [
        "the end of the turn" if edge in lexer.ends_of_turn else label(edge.terminal)
        for edge in lexer.edges_of(awaited)
    ]
    return f"This may be the start of {' or '.join(dict.fromkeys(labels))}"


def _hold_in_call(turn: Turn, call: Call) -> Hold | None:
    if call.index is None and not turn.calls.is_dropped(call):
        if not turn.calls.stream:
            return call.start, "Calls are held until they are finished."
        if call.name:
            return call.name.start, "The first delta waits for the call's id or its arguments."
        if call.queued:
            return call.queued[0], "Arguments wait for the name, which the first delta must carry."
    start = turn.unsent_from
    if turn.field:
        return (start, _why_field_waits(turn)) if start < turn.tape.end else None
    if call.waiting_from is None:
        return None
    if turn.raw:
        return start, "A value that need not be a string waits for its closer, to be typed."
    return start, "A comma and key wait for the start of their value."


def _why_field_waits(turn: Turn) -> str:
    assert turn.field
    if turn.field.streams:
        return turn.field.reader.held_reason
    if turn.field.sink is Sink.ARGUMENTS:
        return "Arguments given as a string are decoded once it closes."
    if turn.field.sink is Sink.IGNORED:
        return "This key is not part of a call, and is being skipped."
    return "A name or id is sent whole."
