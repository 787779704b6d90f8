"""A whole turn: a thinking block, an answer, and the way into calls."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ...format import Architecture, EngineParsers, Format, Layout, Thinking
from ...ids import USUAL_IDS, Ids
from ...machine.actions.calls import begin_call, match_dotted_name, name_call
from ...machine.actions.nesting import abandons, closes, closes_or_strays, drop_stray_closer, opens
from ...machine.actions.prose import begin_citation, end_citation, keep_unless_first
from ...spelling import template
from ...states import CONTENT, REASONING, Edge, Level, Sink, State, go, on
from ...suffix import Suffix
from ...terminals import BLANKS, Marker, as_terminal, followed_by
from .channels import Channels, channel_turn
from .common import IN_THINKING, NO_FRAMING, CallSyntax, Framing, Pair, TurnSyntax
from .messages import Messages, message_turn

PROMPT_OPENED = "PROMPT_OPENED"
MAYBE_CLOSED = "MAYBE_CLOSED"


class Padding(NamedTuple):
    after_open: str = ""
    before_close: str = ""
    after_close: str = ""


class ThinkingBlock(NamedTuple):
    open: Marker
    close: Marker
    framing: Framing = NO_FRAMING
    padding: Padding = Padding()
    ended_by_call: bool = False
    open_may_repeat: bool = False
    close_may_come_first: bool = False
    close_alone_is_text: bool = False


class Answer(NamedTuple):
    """Markers that may wrap content."""

    open: Marker
    close: Marker = ()
    framing: Framing = NO_FRAMING
    padding: str = ""
    holds_calls: bool = False
    always_written: bool = False
    never_written: bool = False


class _Parts(NamedTuple):
    """What a turn is made of, unless it is a series of messages on channels."""

    calls: CallSyntax
    thinking: ThinkingBlock | None = None
    other_thinking: ThinkingBlock | None = None
    answers: tuple[Answer, ...] = ()
    content_label: str = ""
    citation: Pair | None = None
    before_calls: str = ""
    message_close: Marker = ()

    @property
    def blocks(self) -> dict[str, ThinkingBlock]:
        """By the name of the state inside each."""
        both = {REASONING: self.thinking, "OLDER_REASONING": self.other_thinking}
        return {state: block for state, block in both.items() if block}


def build_format(
    *,
    name: str,
    calls: CallSyntax | Channels,
    summary: str = "",
    models: str = "",
    starts_in_reasoning: bool = False,
    messages: Messages | None = None,
    dotted_names: bool = False,
    stops: tuple[str, ...] = (),
    turn_starts: tuple[str, ...] = (),
    tokens: tuple[str, ...] = (),
    token_suffix: Suffix | None = None,
    special_tokens: tuple[str, ...] = (),
    needs_token_ids: bool = False,
    call_ids: Ids = USUAL_IDS,
    without_tokens: tuple[Marker, ...] = (),
    architectures: tuple[Architecture, ...] = (),
    engines: Mapping[str, EngineParsers] | None = None,
    **parts: Any,
) -> Format:
    """The arguments are a definition's keys. A marker that is a plain string is a single token."""
    if isinstance(calls, Channels):
        turn = channel_turn(calls, stops)
    elif messages:
        turn = message_turn(messages, calls, stops)
    else:
        turn = _turn(_Parts(calls, **parts))
    if dotted_names:
        turn = _with_dotted_names(turn)
    markers = (*tokens, *turn.call_tokens, *stops, *turn_starts, *turn.prose_tokens)
    return Format(
        name=name,
        summary=summary,
        models=models,
        states=turn.states,
        call_edges=turn.call_edges,
        spelling=turn.spelling,
        layout=turn.layout,
        start=turn.start,
        start_in_reasoning=turn.start_in_reasoning,
        starts_in_reasoning=starts_in_reasoning,
        thinking_blocks=turn.thinking_blocks,
        tokens=tuple(dict.fromkeys(marker for marker in markers if isinstance(marker, str))),
        stops=stops,
        headers=turn_starts,
        special_tokens=special_tokens,
        needs_token_ids=needs_token_ids,
        ids=call_ids,
        engines=engines or {},
        residue=tuple(map(as_terminal, without_tokens)),
        architectures=architectures,
        suffix=token_suffix,
    )


def _with_dotted_names(turn: TurnSyntax) -> TurnSyntax:
    def matching(edge: Edge) -> Edge:
        if not {begin_call, name_call}.isdisjoint(edge.actions):
            return edge._replace(actions=(match_dotted_name, *edge.actions))
        return edge

    return turn._replace(
        states=tuple(replace(s, edges=tuple(map(matching, s.edges))) for s in turn.states),
        call_edges=frozenset(map(matching, turn.call_edges)),
    )


def _turn(parts: _Parts) -> TurnSyntax:
    calls = parts.calls
    first = [edge for state in calls.states if state.name == calls.start for edge in state.edges]
    pairs: list[Answer | ThinkingBlock] = [*parts.answers]
    pairs += [block for block in parts.blocks.values() if not block.close_alone_is_text]
    return TurnSyntax(
        states=(_content_state(parts), *_thinking_states(parts), *calls.states),
        call_edges=frozenset([*calls.edges, *first, _call_from_thinking(calls)]),
        spelling=calls.spelling,
        layout=_layout(parts),
        start=MAYBE_CLOSED
        if parts.thinking and parts.thinking.close_may_come_first
        else calls.start,
        start_in_reasoning=PROMPT_OPENED,
        thinking_blocks=tuple(
            Thinking(block.open, block.close, block.ended_by_call, block.close_alone_is_text)
            for block in parts.blocks.values()
        ),
        call_tokens=calls.tokens,
        prose_tokens=tuple(marker for pair in pairs for marker in (pair.open, pair.close)),
    )


def _content_state(parts: _Parts) -> State:
    edges = [*parts.calls.edges, *_citation_edges(parts.citation, CONTENT)]
    for answer in parts.answers:
        close = (closes if answer.always_written else closes_or_strays)(Level.BLOCK)
        opening = _opening(answer, CONTENT)
        if answer.holds_calls:
            opening = opening._replace(actions=(abandons(Level.BLOCK), *opening.actions))
        edges.append(opening)
        edges += [answer.framing.on(answer.close, CONTENT, close)] if answer.close else []
    if parts.content_label:
        edges.append(on(parts.content_label, CONTENT, keep_unless_first))
    if parts.message_close:
        edges.append(on(parts.message_close, CONTENT))
    for state, block in parts.blocks.items():
        edges.append(_opening(block, state))
        if not block.close_alone_is_text:
            edges.append(block.framing.on(block.close, CONTENT, drop_stray_closer))
    return State(CONTENT, Sink.CONTENT, tuple(edges))


def _thinking_states(parts: _Parts) -> Iterator[State]:
    if parts.thinking:
        first = [_opening(parts.thinking, REASONING)]
        if parts.thinking.ended_by_call:  # With no thought before it, a call interrupts none.
            first.append(parts.calls.edges[0])
        yield State(PROMPT_OPENED, Sink.NOTHING, tuple(first), (go(REASONING),))
        if parts.thinking.close_may_come_first:
            closer = parts.thinking.framing.on(parts.thinking.close, parts.calls.start)
            yield State(MAYBE_CLOSED, Sink.NOTHING, (closer,), (go(parts.calls.start),))
    for state, block in parts.blocks.items():
        edges = [block.framing.on(block.close, parts.calls.start, closes(Level.BLOCK))]
        edges += _citation_edges(parts.citation, state)
        edges += [_opening(answer, CONTENT) for answer in parts.answers if answer.always_written]
        if block.open_may_repeat:
            edges.append(_opening(block, state))
        if block.ended_by_call:
            edges.append(_call_from_thinking(parts.calls))
        yield State(state, Sink.REASONING, tuple(edges))


def _opening(block: ThinkingBlock | Answer, state: str) -> Edge:
    """A block with no closer is never open, so that nothing waits for its end."""
    return block.framing.on(block.open, state, (opens if block.close else closes)(Level.BLOCK))


def _call_from_thinking(calls: CallSyntax) -> Edge:
    opener = calls.edges[0]
    terminal = (*opener.terminal, followed_by((BLANKS, *calls.first_call)))
    return Edge(terminal, opener.to, (closes(Level.BLOCK), IN_THINKING, *opener.actions))


def _citation_edges(citation: Pair | None, state: str) -> list[Edge]:
    if citation is None:
        return []
    return [on(citation.open, state, begin_citation), on(citation.close, state, end_citation)]


def _layout(parts: _Parts) -> Layout:
    reasoning = None
    if block := parts.thinking:
        after_open, before_close, after_close = block.padding
        reasoning = (
            template(block.open, after_open),
            template(before_close, block.close, after_close),
        )
    answer = next((each for each in parts.answers if not each.never_written), Answer(()))
    content = template(answer.open, answer.padding), template(answer.padding, answer.close)
    return Layout(
        reasoning,
        content,
        answer.always_written,
        gap=parts.before_calls,
        end=template(parts.message_close),
        calls_in_content=answer.holds_calls,
    )
