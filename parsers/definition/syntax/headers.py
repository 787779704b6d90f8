"""Calls written as a header that holds the name, then the arguments as one literal."""

from dataclasses import replace
from typing import NamedTuple

from ...machine.actions.calls import fails, finish_call, name_call
from ...machine.actions.nesting import closes, closes_or_strays, drop_stray_closer, opens
from ...readers.dialects import GEMMA, JSON, Dialect
from ...spelling import ARGUMENTS, Spelling, example, template
from ...states import CONTENT, Level, Sink, State, go, on
from ...terminals import Marker, as_terminal, optional
from .common import (
    AFTER_CALL,
    BEGIN,
    BROKEN_CALL,
    CALL_END,
    IN_WRAPPER,
    NO_CLOSER,
    NO_FRAMING,
    TOOL_ARGS,
    TOOL_NAME,
    WRAPPER_FIRST,
    CallSyntax,
    Framing,
    Pair,
    after_call,
    without_wrapper,
)

_ARGS_START = "ARGS_START"


class Fence(NamedTuple):
    marker: str
    language: str

    @property
    def opener(self) -> Marker:
        return self.marker, optional(self.language)


def json_arguments() -> Dialect:
    return JSON


def bare_key_arguments(quote: str) -> Dialect:
    return replace(GEMMA, token=quote)


def header_then_object(
    call: Pair,
    header: Marker,
    *,
    wrapper: Pair | None = None,
    nameless_header: Marker = (),
    fence: Fence | None = None,
    arguments: Dialect = JSON,
    framing: Framing = NO_FRAMING,
    line_breaks: bool = False,
) -> CallSyntax:
    """`header` captures the `name`."""
    opener, closer = call
    dialect = arguments
    begin = on(opener, TOOL_NAME, *BEGIN)
    finish = on(closer, AFTER_CALL, finish_call)
    entries = [begin, on(closer, CONTENT, drop_stray_closer)]
    exits = [begin]
    interruptions = [on(opener, TOOL_NAME, NO_CLOSER, *BEGIN)]
    states = [State(AFTER_CALL, Sink.NOTHING, (), (go(CONTENT, *framing.after),))]
    if wrapper:
        entries[:1] = (
            on(wrapper.open, IN_WRAPPER, opens(Level.WRAPPER)),
            without_wrapper(begin, wrapper),
        )
        entries.append(on(wrapper.close, CONTENT, drop_stray_closer))
        exits.append(on(wrapper.close, CONTENT, closes_or_strays(Level.WRAPPER), *framing.after))
        interruptions.append(on(wrapper.close, CONTENT, WRAPPER_FIRST, closes(Level.WRAPPER)))
        states = [State(IN_WRAPPER, Sink.STRAY, tuple(exits)), after_call(*framing.after)]
    headers = [on(header, _ARGS_START, name_call)]
    if nameless_header:
        headers.insert(0, on(nameless_header, BROKEN_CALL, fails("its header names no tool")))
    expects = f"the tool's name, as in {example(opener, header)}"
    fences = [on(fence.opener, _ARGS_START), on(fence.marker, CALL_END)] if fence else []
    body = ("\n", *fence, "\n", ARGUMENTS, "\n", fence.marker) if fence else (ARGUMENTS,)
    return CallSyntax(
        edges=tuple(edge._replace(terminal=(*framing.before, *edge.terminal)) for edge in entries),
        states=(
            State(TOOL_NAME, Sink.BLANKS, tuple(headers), broken=BROKEN_CALL, expects=expects),
            State(_ARGS_START, Sink.BLANKS, (finish, *fences[:1]), (go(TOOL_ARGS),)),
            State(TOOL_ARGS, Sink.ARGUMENTS, (), (go(CALL_END),), BROKEN_CALL, dialect=dialect),
            State(CALL_END, Sink.STRAY, (finish, *fences[1:], *interruptions), closable=True),
            State(
                BROKEN_CALL, Sink.REST_OF_CALL, (on(closer, AFTER_CALL), *exits), dialect=dialect
            ),
            *states,
        ),
        spelling=Spelling(
            template(opener, header, *body, closer),
            begin=template(framing.lead, wrapper.open if wrapper else ()),
            between=template("\n" * line_breaks),
            end=template(wrapper.close) if wrapper else (),
            dialect=dialect,
        ),
        first_call=as_terminal(opener if wrapper else header),
        tokens=(opener, closer, *(wrapper or ()), *filter(None, [dialect.token])),
    )
