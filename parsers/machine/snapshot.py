"""What a debugger sees between chunks. Nothing here changes the machine."""

from functools import lru_cache

from ..states import Sink
from ..terminals import label
from .calls import Call
from .context import Context
from .driver import Machine
from .lexer import Awaited, Lexer

# Where held text starts, and why it is held.
Hold = tuple[int, str]


def stack(machine: Machine) -> list[str]:
    buffer, entries = machine.buffer, machine.context.open_since(0)
    # An envelope's keys are terminals, so their quotes are still in the lexer's hands.
    if machine.state.skips_blanks and buffer.text.count('"', buffer.pos) % 2:
        entries.append('"')
    return entries


def withheld_suffix(context: Context) -> str:
    if context.call is None or context.call.index is None:
        return ""
    if context.literal and context.literal.streams:
        return context.literal.reader.suffix + "}"
    quote = '"' if context.raw and context.raw.streams else ""
    return quote + (context.tree.suffix if context.tree else "") + "}"


def maybe_hold(machine: Machine) -> Hold | None:
    context, buffer = machine.context, machine.buffer
    if buffer.final:
        return None
    if context.tentative.start is not None:
        hold: Hold | None = context.tentative.start, "This may start a call or be prose."
    else:
        hold = _hold_in_call(context, context.call) if context.call else None
    if hold is None and buffer.pos < len(buffer.text):
        hold = (
            buffer.base + buffer.pos,
            _may_start(machine.state.lexer, machine.state.lexer.awaited(buffer)),
        )
    channel = context.channel
    if not channel.begun and channel.blanks_to == (hold[0] if hold else buffer.end):
        alone = "Blanks alone count as no text, so they wait for some."
        return channel.blanks_from, hold[1] if hold else alone
    return hold


@lru_cache(maxsize=1024)
def _may_start(lexer: Lexer, awaited: Awaited) -> str:
    labels = [
        "the end of the turn" if edge in lexer.ends_of_turn else label(edge.terminal)
        for edge in lexer.edges_of(awaited)
    ]
    if not labels:
        return "This marker stands inside a sentence, so it may only be mentioned."
    return f"This may be the start of {' or '.join(dict.fromkeys(labels))}"


def _hold_in_call(context: Context, call: Call) -> Hold | None:
    if call.index is None and not context.calls.is_dropped(call):
        if not context.calls.stream:
            return call.start, "Calls are held until they are finished."
        if call.name:
            return call.name.start, "The first delta waits for the call's id or its arguments."
        if call.queued:
            return call.queued[0], "Arguments wait for the name, which the first delta must carry."
    start = context.unsent_from
    if context.literal:
        return (start, _why_literal_waits(context)) if start < context.buffer.end else None
    if call.waiting_from is None:
        return None
    if context.tree and context.tree.holds:
        return start, "No schema says whether this is a list or an object, so it waits for its end."
    if context.raw:
        return start, "A value that need not be a string waits for its closer, to be typed."
    return start, "A comma and key wait for the start of their value."


def _why_literal_waits(context: Context) -> str:
    assert context.literal
    if context.literal.streams:
        return context.literal.reader.held_reason
    if context.literal.sink is Sink.ARGUMENTS:
        return "Arguments given as a string are decoded once it closes."
    if context.literal.sink is Sink.IGNORED:
        return "This key is not part of a call, and is being skipped."
    return "A name or id is sent whole."
