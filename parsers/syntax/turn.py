"""A whole turn: a thinking block, an answer, and the way into calls."""

from typing import Any, NamedTuple

from ..format import Format, Layout, Thinking
from ..machine.actions.nesting import closes, closes_or_strays, drop_stray_closer, opens
from ..machine.actions.prose import begin_citation, end_citation, skip_newlines
from ..spelling import Spelling, template
from ..states import CONTENT, REASONING, Action, Edge, Level, Sink, State, go, on
from ..terminals import NEWLINES, Marker, Terminal, as_terminal

PROMPT_OPENED = "PROMPT_OPENED"


class Framing(NamedTuple):
    """The whitespace around a marker that belongs to the template."""

    before: Terminal = ()
    after: tuple[Action, ...] = ()

    def on(self, marker: Marker, to: str, *actions: Action) -> Edge:
        return on((*self.before, *as_terminal(marker)), to, *actions, *self.after)


TIGHT = Framing()
NEWLINES_AROUND = Framing((NEWLINES,), (skip_newlines,))


class CallSyntax(NamedTuple):
    """`edges` leave the content state. The first is the opener that may also end reasoning."""

    edges: tuple[Edge, ...]
    states: tuple[State, ...]
    spelling: Spelling
    tokens: tuple[Marker, ...] = ()
    start: str = CONTENT


class Answer(NamedTuple):
    """Markers that may wrap content."""

    opener: Marker
    closer: Marker
    # What the template writes after the opener and before the closer.
    padding: str = ""
    # It is written even when empty. So its opener ends reasoning, or may be in the prompt.
    always: bool = False


def define(
    name: str,
    *,
    calls: CallSyntax,
    stops: tuple[str, ...],
    headers: tuple[str, ...] = (),
    thinking: Thinking | None = None,
    older_thinking: Thinking | None = None,
    answers: tuple[Answer, ...] = (),
    citation: tuple[str, Terminal] | None = None,
    end: Marker = (),
    framing: Framing = TIGHT,
    gap: str = "",
    tokens: tuple[str, ...] = (),
    **facts: Any,
) -> Format:
    """Assemble a format. `end` closes the turn, and `gap` is written between content and calls.

    Markers that are plain strings are taken to be single tokens; `tokens` names any others.
    """
    content = [*calls.edges, *_citation_edges(citation, CONTENT), *_answer_edges(answers, framing)]
    content += [on(end, CONTENT)] if end else []
    first = [edge for state in calls.states if state.name == calls.start for edge in state.edges]
    call_edges = {*calls.edges, *first}
    states: list[State] = []
    markers: list[Marker] = [*tokens, *calls.tokens, *stops, *headers]
    markers += [marker for answer in answers for marker in (answer.opener, answer.closer)]
    for state, block in ((REASONING, thinking), ("OLDER_REASONING", older_thinking)):
        if block is None:
            continue
        opening = framing.on(block.opener, state, opens(Level.BLOCK))
        edges = [framing.on(block.closer, calls.start, closes(Level.BLOCK))]
        edges += _citation_edges(citation, state)
        edges += _answer_edges(tuple(a for a in answers if a.always), framing)[:1]
        edges += [opening] if block.repeats_opener else []
        if block.ended_by_calls:
            call = calls.edges[0]
            edges.append(call._replace(actions=(closes(Level.BLOCK), *call.actions)))
            call_edges.add(edges[-1])
        if block is thinking:
            states.append(State(PROMPT_OPENED, Sink.NOTHING, (opening,), (go(state),)))
        states.append(State(state, Sink.REASONING, tuple(edges)))
        content.append(opening)
        if not block.shared_closer:
            content.append(framing.on(block.closer, CONTENT, drop_stray_closer))
            markers += [block.opener, block.closer]
    return Format(
        name,
        states=(State(CONTENT, Sink.CONTENT, tuple(content)), *states, *calls.states),
        call_edges=frozenset(call_edges),
        spelling=calls.spelling,
        layout=_layout(thinking, answers, gap, end),
        start=calls.start,
        start_in_reasoning=PROMPT_OPENED,
        thinking=thinking,
        tokens=tuple(dict.fromkeys(marker for marker in markers if isinstance(marker, str))),
        stops=stops,
        headers=headers,
        **facts,
    )


def _answer_edges(answers: tuple[Answer, ...], framing: Framing) -> list[Edge]:
    edges = []
    for answer in answers:
        close = closes(Level.BLOCK) if answer.always else closes_or_strays(Level.BLOCK)
        edges.append(framing.on(answer.opener, CONTENT, opens(Level.BLOCK)))
        edges.append(framing.on(answer.closer, CONTENT, close))
    return edges


def _citation_edges(citation: tuple[str, Terminal] | None, state: str) -> list[Edge]:
    if citation is None:
        return []
    return [on(citation[0], state, begin_citation), on(citation[1], state, end_citation)]


def _layout(
    thinking: Thinking | None, answers: tuple[Answer, ...], gap: str, end: Marker
) -> Layout:
    reasoning = None
    if thinking:
        opened, closing, closed = thinking.padding
        reasoning = template(thinking.opener, opened), template(closing, thinking.closer, closed)
    answer = answers[0] if answers else Answer((), ())
    content = template(answer.opener, answer.padding), template(answer.padding, answer.closer)
    return Layout(reasoning, content, answer.always, gap=gap, end=template(end))
