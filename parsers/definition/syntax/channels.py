"""A turn written as a series of messages, whose headers say where each body goes."""

from typing import NamedTuple

from ...format import Layout, Thinking
from ...machine.actions.calls import begin_call, fails, finish_call
from ...machine.actions.prose import warns
from ...spelling import ARGUMENTS, Slot, Spelling
from ...states import CONTENT, REASONING, Action, Edge, Sink, State, go, on
from ...terminals import (
    BLANKS,
    END,
    NAME_CHARACTER,
    SPACES,
    Pattern,
    capture,
    followed_by,
    one_of,
)
from .common import BROKEN_CALL, IN_THINKING, TOOL_ARGS, TurnSyntax

HEADER = "HEADER"
REASONING_HEADER = "REASONING_HEADER"
NO_BODY = "NO_BODY"

_WORD = Pattern(r"[\w?!.,:;/+*#-]{0,64}", "…")
_NOT_WORD = Pattern(r"[^\w?!.,:;/+*#-]")
_NO_MESSAGE = warns("broken_header", "This body has no marker before it to end its header.")
_GARBLED = warns("broken_header", "This is not the name of a channel.")
_NO_CONTENT_TYPE = warns("broken_header", "This is not a content type, so it was dropped.")
_BUILT_IN = warns("built_in_tool", "This recipient is not a function, so its message is dropped.")


class Channels(NamedTuple):
    """The tokens and words of a message's header."""

    start: str
    role: str
    channel: str
    thinking_channel: str
    answer_channel: str
    call_channel: str
    recipient: str
    namespace: str
    constrain: str
    content_types: tuple[str, ...]
    message: str
    end: str
    end_of_call: str


def _header(words: Channels, name: str, body: str, kept: bool = False) -> State:
    """A header so far, whose `body` is decided. If `kept`, a later channel does not change it."""
    goes_on = followed_by(
        (SPACES, one_of(words.channel, words.constrain, words.message, words.recipient))
    )
    channel = (words.channel, SPACES)
    thinking, talking = (name, name) if kept else (REASONING_HEADER, HEADER)
    misplaced = (IN_THINKING,) if body == TOOL_ARGS else ()
    content_type = one_of(*words.content_types)
    spoken = one_of(words.answer_channel, words.call_channel)
    ended: tuple[Action, ...] = (fails("it has no arguments"),) if body == TOOL_ARGS else ()
    edges = (
        on(words.message, body),
        on((*channel, words.thinking_channel, goes_on), thinking, *misplaced),
        on((*channel, spoken, goes_on), talking),
        on((*channel, words.thinking_channel, _WORD, goes_on), thinking, _GARBLED),
        on((*channel, _WORD, goes_on), talking, _GARBLED),
        on((*channel, words.thinking_channel), thinking),
        on((*channel, spoken), talking),
        on((*channel, _WORD), talking, _GARBLED),
        on((words.constrain, SPACES, content_type, followed_by(_NOT_WORD, END)), name),
        on((words.constrain, SPACES, _WORD), name, _NO_CONTENT_TYPE),
        on((content_type, goes_on), name),
        on(one_of(words.start, words.end, words.end_of_call), HEADER, *ended),
        on(words.role, name),
        *(() if kept else _recipients(words, name)),
    )
    return State(name, Sink.BLANKS, edges, (go(body, _NO_MESSAGE),), strict=True)


def _recipients(words: Channels, header: str) -> tuple[Edge, ...]:
    name = capture("name", NAME_CHARACTER)
    misplaced = (IN_THINKING,) if header == REASONING_HEADER else ()
    over = followed_by(
        " ", "\n", "{", words.channel, words.constrain, words.message, words.end, words.end_of_call
    )
    return (
        on((words.recipient, words.namespace, name, over), "CALL_HEADER", *misplaced, begin_call),
        on((words.recipient, name, over), "BUILT_IN_HEADER", _BUILT_IN),
    )


def channel_turn(words: Channels, stops: tuple[str, ...]) -> TurnSyntax:
    """The prompt ends inside a header. A call is finished when its JSON closes."""
    new_header = on(followed_by(words.start, words.channel), HEADER)
    over = (
        on(words.end, HEADER),
        on(
            (
                one_of(*dict.fromkeys([words.end_of_call, *stops])),
                followed_by((BLANKS, words.start)),
            ),
            HEADER,
        ),
    )
    reasoning = (words.channel, words.thinking_channel, words.message)
    answer = (words.channel, words.answer_channel, words.message)
    next_message = (words.start, words.role)
    recipient = (" ", words.recipient, words.namespace, Slot("name"))
    call = (
        words.channel,
        words.call_channel,
        *recipient,
        " ",
        words.constrain,
        words.content_types[0],
        words.message,
        ARGUMENTS,
    )
    return TurnSyntax(
        states=(
            State(CONTENT, Sink.CONTENT, (*over, new_header)),
            State(REASONING, Sink.REASONING, over),
            _header(words, HEADER, CONTENT),
            _header(words, REASONING_HEADER, REASONING),
            _header(words, "CALL_HEADER", TOOL_ARGS, kept=True),
            _header(words, "BUILT_IN_HEADER", NO_BODY, kept=True),
            State(TOOL_ARGS, Sink.ARGUMENTS, (), (go(NO_BODY, finish_call),), BROKEN_CALL),
            State(NO_BODY, Sink.STRAY, (*over, new_header)),
            State(BROKEN_CALL, Sink.REST_OF_CALL, (*over, new_header)),
        ),
        call_edges=frozenset(_recipients(words, HEADER) + _recipients(words, REASONING_HEADER)),
        spelling=Spelling(call, between=(words.end_of_call, *next_message)),
        layout=Layout(
            (reasoning, ()),
            (answer, ()),
            between=(words.end, *next_message),
            before_calls=(words.channel, words.call_channel, words.message),
        ),
        start=HEADER,
        start_in_reasoning=REASONING,
        # In token ids, reasoning is over once the answer's channel opens.
        thinking_blocks=(Thinking(reasoning, answer, shared_closer=True),),
        call_tokens=(
            words.start,
            words.channel,
            words.constrain,
            words.message,
            words.end,
            words.end_of_call,
        ),
    )
