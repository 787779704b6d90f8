"""A turn written as a series of messages, whose headers say where each body goes."""

from dataclasses import dataclass
from typing import Any

from ..format import Format, Layout, Thinking
from ..machine.actions.calls import begin_call, fails, finish_call
from ..machine.actions.prose import warns
from ..spelling import ARGUMENTS, Slot, Spelling
from ..states import CONTENT, REASONING, Action, Edge, Sink, State, go, on
from ..terminals import (
    BLANKS,
    NAME_CHARACTER,
    SPACES,
    Pattern,
    capture,
    followed_by,
    one_of,
)
from .common import BROKEN_CALL, TOOL_ARGS

HEADER = "HEADER"
NO_BODY = "NO_BODY"

_WORD = Pattern(r"[\w?!.,:;/+*#-]{0,64}", "…")
_NO_MESSAGE = warns("broken_header", "This body has no marker before it to end its header.")
_GARBLED = warns("broken_header", "This is not the name of a channel.")
_BUILT_IN = warns("built_in_tool", "This recipient is not a function, so its message is dropped.")


@dataclass(frozen=True)
class Channels:
    start: str
    channel: str
    constrain: str
    message: str
    end: str
    # These end the turn, after a call and after an answer.
    call: str
    done: str
    role: str = "assistant"
    reasoning: str = "analysis"
    answer: str = "final"
    aside: str = "commentary"
    recipient: str = "to="
    functions: str = "functions."


def _header(m: Channels, name: str, body: str, kept: bool = False) -> State:
    """A header so far, whose `body` is decided. If `kept`, a later channel does not change it."""
    goes_on = followed_by((SPACES, one_of(m.channel, m.constrain, m.message, m.recipient)))
    channel = (m.channel, SPACES)
    thinking, talking = (name, name) if kept else ("REASONING_HEADER", HEADER)
    spoken = one_of(m.answer, m.aside)
    ended: tuple[Action, ...] = (fails("it has no arguments"),) if body == TOOL_ARGS else ()
    edges = (
        on(m.message, body),
        on((*channel, m.reasoning, goes_on), thinking),
        on((*channel, spoken, goes_on), talking),
        on((*channel, m.reasoning, _WORD, goes_on), thinking, _GARBLED),
        on((*channel, _WORD, goes_on), talking, _GARBLED),
        on((*channel, m.reasoning), thinking),
        on((*channel, spoken), talking),
        on((*channel, _WORD), talking, _GARBLED),
        on((m.constrain, SPACES, _WORD), name),
        on((one_of("json", "code"), goes_on), name),
        on(one_of(m.start, m.end, m.call), HEADER, *ended),
        on(m.role, name),
        *(() if kept else _recipients(m)),
    )
    return State(name, Sink.BLANKS, edges, (go(body, _NO_MESSAGE),), strict=True)


def _recipients(m: Channels) -> tuple[Edge, ...]:
    name = capture("name", NAME_CHARACTER)
    over = followed_by(" ", "\n", "{", m.channel, m.constrain, m.message, m.end, m.call)
    return (
        on((m.recipient, m.functions, name, over), "CALL_HEADER", begin_call),
        on((m.recipient, name, over), "BUILT_IN_HEADER", _BUILT_IN),
    )


def define_channels(name: str, m: Channels, **facts: Any) -> Format:
    """The prompt ends inside a header. A call is finished when its JSON closes."""
    new_header = on(followed_by(m.start, m.channel), HEADER)
    over = (on(m.end, HEADER), on((one_of(m.call, m.done), followed_by((BLANKS, m.start))), HEADER))
    reasoning = (m.channel, m.reasoning, m.message)
    answer = (m.channel, m.answer, m.message)
    next_message = (m.start, m.role)
    recipient = (" ", m.recipient, m.functions, Slot("name"))
    call = (m.channel, m.aside, *recipient, " ", m.constrain, "json", m.message, ARGUMENTS)
    return Format(
        name,
        states=(
            State(CONTENT, Sink.CONTENT, (*over, new_header)),
            State(REASONING, Sink.REASONING, over),
            _header(m, HEADER, CONTENT),
            _header(m, "REASONING_HEADER", REASONING),
            _header(m, "CALL_HEADER", TOOL_ARGS, kept=True),
            _header(m, "BUILT_IN_HEADER", NO_BODY, kept=True),
            State(TOOL_ARGS, Sink.ARGUMENTS, (), (go(NO_BODY, finish_call),), BROKEN_CALL),
            State(NO_BODY, Sink.STRAY, (*over, new_header)),
            State(BROKEN_CALL, Sink.REST_OF_CALL, (*over, new_header)),
        ),
        call_edges=frozenset(_recipients(m)),
        spelling=Spelling(call, between=(m.call, *next_message)),
        layout=Layout(
            (reasoning, ()),
            (answer, ()),
            between=(m.end, *next_message),
            before_calls=(m.channel, m.aside, m.message),
        ),
        start=HEADER,
        # In token ids, reasoning is over once the answer's channel opens.
        thinking=Thinking(reasoning, answer, shared_closer=True),
        tokens=(m.start, m.channel, m.constrain, m.message, m.end, m.call, m.done),
        stops=(m.call, m.done),
        headers=(m.start,),
        **facts,
    )
