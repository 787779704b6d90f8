"""Calls written as a header that holds the name, then the arguments as one literal."""

from ..machine.actions.calls import fails, finish_call, name_call
from ..machine.actions.nesting import closes, closes_or_strays, drop_stray_closer, opens
from ..readers.dialects import JSON, Dialect
from ..spelling import ARGUMENTS, Spelling, Template, template
from ..states import CONTENT, Edge, Level, Sink, State, go, on
from ..terminals import Terminal, optional
from .common import (
    AFTER_CALL,
    BEGIN,
    BROKEN_CALL,
    CALL_END,
    IN_WRAPPER,
    NO_CLOSER,
    TOOL_ARGS,
    TOOL_NAME,
    WRAPPER_FIRST,
    after_call,
)
from .turn import CallSyntax

_ARGS_START = "ARGS_START"


def headed_calls(
    opener: str,
    header: Terminal,
    closer: str,
    *,
    section: tuple[str, str] | None = None,
    written_header: Template | None = None,
    nameless: Terminal | None = None,
    fence: str | None = None,
    between: str = "",
    dialect: Dialect = JSON,
) -> CallSyntax:
    """`header` captures the `name`. A `section` may wrap the calls, and a `fence` the arguments."""
    begin = on(opener, TOOL_NAME, *BEGIN)
    finish = on(closer, AFTER_CALL, finish_call)
    entries = [begin, on(closer, CONTENT, drop_stray_closer)]
    exits = [begin]
    interruptions = [on(opener, TOOL_NAME, NO_CLOSER, *BEGIN)]
    states = [State(AFTER_CALL, Sink.NOTHING, (), (go(CONTENT),))]
    if section:
        entries.insert(0, on(section[0], IN_WRAPPER, opens(Level.WRAPPER)))
        entries.append(on(section[1], CONTENT, drop_stray_closer))
        exits.append(on(section[1], CONTENT, closes_or_strays(Level.WRAPPER)))
        interruptions.append(on(section[1], CONTENT, WRAPPER_FIRST, closes(Level.WRAPPER)))
        states = [State(IN_WRAPPER, Sink.STRAY, tuple(exits)), after_call()]
    headers = [on(header, _ARGS_START, name_call)]
    if nameless:
        headers.insert(0, on(nameless, BROKEN_CALL, fails("its header names no tool")))
    fences: list[Edge] = (
        [on((fence, optional("json")), _ARGS_START), on(fence, CALL_END)] if fence else []
    )
    arguments = ("\n", fence, "json", "\n", ARGUMENTS, "\n", fence) if fence else (ARGUMENTS,)
    return CallSyntax(
        edges=tuple(entries),
        states=(
            State(TOOL_NAME, Sink.BLANKS, tuple(headers), broken=BROKEN_CALL),
            State(_ARGS_START, Sink.BLANKS, (finish, *fences[:1]), (go(TOOL_ARGS),)),
            State(TOOL_ARGS, Sink.ARGUMENTS, (), (go(CALL_END),), BROKEN_CALL, dialect=dialect),
            State(CALL_END, Sink.STRAY, (finish, *fences[1:], *interruptions), closable=True),
            State(
                BROKEN_CALL, Sink.REST_OF_CALL, (on(closer, AFTER_CALL), *exits), dialect=dialect
            ),
            *states,
        ),
        spelling=Spelling(
            (opener, *(written_header or template(header)), *arguments, closer),
            begin=section[:1] if section else (),
            between=template(between),
            end=section[1:] if section else (),
            dialect=dialect,
        ),
        tokens=(opener, closer, *(section or ()), *filter(None, [dialect.token])),
    )
