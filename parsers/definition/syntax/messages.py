"""A turn written as a series of messages, each with a fixed header, around any syntax of calls."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...format import Layout, Thinking
from ...machine.actions.calls import end_message
from ...machine.actions.nesting import drop_stray_closer, opens
from ...machine.actions.prose import warns
from ...spelling import Slot, Spelling, Template, template
from ...states import CONTENT, REASONING, Action, Edge, Level, Sink, State, go, on
from ...terminals import (
    BLANKS,
    END,
    NAME_CHARACTER,
    ONE_SPACE,
    Marker,
    as_terminal,
    capture,
    followed_by,
    one_of,
)
from .channels import HEADER, NO_BODY
from .common import IN_THINKING, NO_CALL, CallSyntax, TurnSyntax

FIRST_HEADER = "FIRST_HEADER"
CALLS_START = "CALLS_START"
IN_CALLS = "IN_CALLS"

_AUTHOR = capture("author", NAME_CHARACTER)
_NO_HEADER = warns("broken_header", "This text has no header, so it is taken for content.")
_UNCLEAR = warns("broken_header", "This header does not say what follows, so that is content.")
_NO_END = warns("missing_closer", "The message before this has no marker to end it.")
_NOT_FOR_THE_CLIENT = warns("built_in_tool", "This message is not for the client, and is dropped.")


class Messages(NamedTuple):
    """The markers that start and end a message, and the header of each kind."""

    start: Marker
    answers: tuple[Marker, ...]
    end: str
    thinking: Marker = ()
    before_calls: Marker = ()
    faulty: tuple[Marker, ...] = ()
    dropped: tuple[Marker, ...] = ()
    call_header: Marker = ()
    names_author: bool = False
    end_may_be_missing: bool = False
    last_end_is_written: bool = False


def message_turn(messages: Messages, calls: CallSyntax, stops: tuple[str, ...]) -> TurnSyntax:
    """The prompt ends where a header starts, or just before the marker that starts a message."""
    between_turns = one_of(*stops), followed_by((BLANKS, *as_terminal(messages.start)))
    exits = (
        on(messages.end, HEADER, end_message),
        on(between_turns, HEADER, end_message),
        on(messages.start, HEADER, _NO_END, end_message),
    )
    headers, call_headers = _prose_headers(messages), _call_headers(messages, calls)
    early = tuple(_ending_a_body(edge, _NO_END) for edge in headers)
    early_calls = tuple(_early_call(edge, messages, calls, _NO_END) for edge in call_headers)
    from_thinking = tuple(_early_call(edge, messages, calls, IN_THINKING) for edge in call_headers)
    if not messages.end_may_be_missing:
        early = early_calls = from_thinking = ()
    in_body = (*exits, *early, *early_calls)
    states = [
        State(CONTENT, Sink.CONTENT, in_body),
        *_header_states(messages, between_turns, (*headers, *call_headers)),
        *_call_states(messages, calls, stops, exits, in_body),
    ]
    if messages.thinking:
        states.append(State(REASONING, Sink.REASONING, (*exits, *early, *from_thinking)))
    if messages.dropped:
        states.append(State(NO_BODY, Sink.STRAY, in_body))
    # In token ids, reasoning is over once an answer's header follows it.
    thinking = Thinking(messages.thinking, messages.answers[0], shared_closer=True)
    return TurnSyntax(
        states=tuple(states),
        call_edges=frozenset([*call_headers, *early_calls, *from_thinking]),
        spelling=_spelling(messages, calls.spelling, stops),
        layout=_layout(messages),
        start=FIRST_HEADER if messages.names_author else HEADER,
        start_in_reasoning=REASONING,
        thinking_blocks=(thinking,) if messages.thinking else (),
        call_tokens=calls.tokens,
        prose_tokens=(
            messages.start,
            messages.end,
            messages.thinking,
            *messages.answers,
            *messages.faulty,
        ),
    )


def _header_states(
    messages: Messages, between_turns: Marker, headers: tuple[Edge, ...]
) -> Iterator[State]:
    edges = [
        on(one_of(messages.start, between_turns), HEADER),
        on(messages.end, HEADER, drop_stray_closer),
        *headers,
    ]
    if messages.names_author:
        edges.append(on((_AUTHOR, followed_by(*(edge.terminal for edge in headers))), HEADER))
        # An output of one word is an answer, and not the name before a header that never came.
        one_word = on(followed_by((_AUTHOR, END)), CONTENT, _NO_HEADER)
        yield State(FIRST_HEADER, Sink.BLANKS, (one_word,), (go(HEADER),))
    yield State(HEADER, Sink.BLANKS, tuple(edges), (go(CONTENT, _NO_HEADER),), strict=True)


def _prose_headers(messages: Messages) -> tuple[Edge, ...]:
    answers = filter(None, [messages.before_calls, *messages.answers])
    thinking = [on(messages.thinking, REASONING, opens(Level.BLOCK))] if messages.thinking else []
    return (
        *thinking,
        *(on(header, CONTENT) for header in answers),
        *(on(header, CONTENT, _UNCLEAR) for header in messages.faulty),
        *(on(header, NO_BODY, _NOT_FOR_THE_CLIENT) for header in messages.dropped),
    )


def _call_headers(messages: Messages, calls: CallSyntax) -> tuple[Edge, ...]:
    if messages.call_header:
        return (on(messages.call_header, CALLS_START, opens(Level.TAG)),)
    return tuple(edge for edge in calls.edges if edge.to != CONTENT)


def _ending_a_body(header: Edge, warning: Action) -> Edge:
    """A space before the header stays in the body, so that not every space is held back."""
    terminal = header.terminal[1:] if header.terminal[0] == ONE_SPACE else header.terminal
    return Edge(terminal, header.to, (warning, end_message, *header.actions))


def _early_call(header: Edge, messages: Messages, calls: CallSyntax, warning: Action) -> Edge:
    """A call's own opener counts only once a call really follows it."""
    edge = _ending_a_body(header, warning)
    if messages.call_header:
        return edge
    return edge._replace(terminal=(*edge.terminal, followed_by((BLANKS, *calls.first_call))))


def _call_states(
    messages: Messages,
    calls: CallSyntax,
    stops: tuple[str, ...],
    exits: tuple[Edge, ...],
    in_body: tuple[Edge, ...],
) -> Iterator[State]:
    """The syntax's own states, which lead back to the message and not to content."""
    closer = _one_call(calls.spelling)[-1]
    outside = HEADER if closer in (messages.end, *stops) else IN_CALLS
    if messages.call_header:
        empty = tuple(edge._replace(actions=(NO_CALL, *edge.actions)) for edge in exits)
        yield State(CALLS_START, Sink.BLANKS, empty, (go(IN_CALLS),))
    if messages.call_header or outside == IN_CALLS:
        entries = (_led_to(edge, outside) for edge in calls.edges)
        yield State(IN_CALLS, Sink.STRAY, (*entries, *in_body))
    for state in calls.states:
        edges = tuple(_led_to(edge, outside) for edge in state.edges)
        yield replace(
            state,
            edges=edges + exits if state.sink in (Sink.STRAY, Sink.REST_OF_CALL) else edges,
            otherwise=tuple(_led_to(edge, outside) for edge in state.otherwise),
            closed_by_stop=closer in stops,
        )


def _one_call(spelling: Spelling) -> Template:
    return *spelling.begin, *spelling.call, *spelling.end


def _led_to(edge: Edge, outside: str) -> Edge:
    return edge._replace(to=outside) if edge.to == CONTENT else edge


def _spelling(messages: Messages, spelling: Spelling, stops: tuple[str, ...]) -> Spelling:
    """Each call is a message of its own. Its closer may be the marker that ends that message."""
    call = _one_call(spelling)
    if call[-1] in (messages.end, *stops):
        call = call[:-1]
    author = (Slot("name"),) if messages.names_author else ()
    return spelling._replace(
        header=(*author, *template(messages.call_header)),
        call=(*call, *_end(messages)),
        begin=(),
        between=_between(messages),
        end=(),
    )


def _layout(messages: Messages) -> Layout:
    end = _end(messages)
    return Layout(
        (template(messages.thinking), end) if messages.thinking else None,
        (template(messages.answers[0]), end),
        before_calls=template(messages.before_calls),
        between=_between(messages),
    )


def _end(messages: Messages) -> Template:
    """What closes every message, the last one too."""
    return (messages.end,) if messages.last_end_is_written else ()


def _between(messages: Messages) -> Template:
    return template(() if messages.last_end_is_written else messages.end, messages.start)
