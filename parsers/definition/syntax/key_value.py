"""Calls written as tags, with raw values inside them."""

from typing import NamedTuple

from ...machine.actions.calls import finish_call, name_call, name_call_if_stopped
from ...machine.actions.nesting import closes_or_strays, drop_stray_closer, opens
from ...machine.actions.prose import warns
from ...spelling import ARGUMENTS, Spelling, Template, example, template
from ...states import CONTENT, Edge, Level, Sink, State, go, on
from ...terminals import (
    BLANKS,
    END,
    NAME_CHARACTER,
    OFFERED,
    SPACES,
    Capture,
    Marker,
    as_terminal,
    capture,
    followed_by,
    one_of,
)
from .common import (
    AFTER_CALL,
    BEGIN,
    BROKEN_CALL,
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
    opened_again,
    without_wrapper,
)
from .elements import Elements
from .envelopes import OBJECT_START
from .json_bodies import JsonBody
from .tag_arguments import Arguments, Surroundings

_NAME = capture("name", NAME_CHARACTER)


class _Outside(NamedTuple):
    """What lies outside a call: the content, and the wrapper if the format has one."""

    wrapper: Pair | None
    # The edges into a call, and the marker that ends one.
    calls: tuple[Edge, ...]
    call_end: Marker
    framing: Framing

    @property
    def exits(self) -> tuple[Edge, ...]:
        """The markers that may stand between calls."""
        if not self.wrapper:
            return self.calls
        leave = (closes_or_strays(Level.WRAPPER), *self.framing.after)
        reopen = on(self.wrapper.open, IN_WRAPPER, opens(Level.WRAPPER))
        return *self.calls, on(self.wrapper.close, CONTENT, *leave), reopen

    @property
    def surroundings(self) -> Surroundings:
        # On a tie the wrapper's closer wins.
        early = sorted(self.exits, key=lambda edge: edge.to != CONTENT)
        interruptions = (
            edge._replace(
                actions=(WRAPPER_FIRST if edge.to == CONTENT else NO_CLOSER, *edge.actions)
            )
            for edge in early
        )
        after = (*(self.wrapper or ()), *(edge.terminal for edge in self.calls))
        return Surroundings(self.call_end, after, tuple(interruptions))

    def content_edges(self, value_end: Marker) -> tuple[Edge, ...]:
        openers, closers = self.calls, [self.call_end, value_end]
        if wrapper := self.wrapper:
            openers = (self.exits[-1], *(without_wrapper(edge, wrapper) for edge in openers))
            closers.insert(0, wrapper.close)
        return (
            *(edge._replace(terminal=(*self.framing.before, *edge.terminal)) for edge in openers),
            *(self.framing.on(closer, CONTENT, drop_stray_closer) for closer in closers),
        )

    def states(self, *inside: State, in_wrapper: tuple[Edge, ...] = ()) -> tuple[State, ...]:
        """All the states, given those `inside` a call."""
        broken = State(BROKEN_CALL, Sink.STRAY, (on(self.call_end, AFTER_CALL), *self.exits))
        if not self.wrapper:
            onwards = (go(CONTENT, *self.framing.after),)
            return *inside, broken, State(AFTER_CALL, Sink.NOTHING, (), onwards)
        *between, reopen = self.exits
        wrapped = State(IN_WRAPPER, Sink.STRAY, (*between, opened_again(reopen), *in_wrapper))
        return wrapped, *inside, broken, after_call(*self.framing.after)

    def spelling(self, call: Template, line: str, *, wrapper_per_call: bool = False) -> Spelling:
        begin, end = template(self.framing.lead), template()
        if self.wrapper:
            begin, end = (
                (*begin, *template(self.wrapper.open, line)),
                template(line, self.wrapper.close),
            )
        if self.wrapper and wrapper_per_call:
            return Spelling((*begin, *call, *end), between=template(line))
        return Spelling(call, begin, template(line), end)


def nested_tags(
    call: Pair,
    arguments: Arguments | Elements,
    *,
    wrapper: Pair | None = None,
    wrapper_per_call: bool = False,
    empty_call: Marker = (),
    json_body: JsonBody | None = None,
    framing: Framing = NO_FRAMING,
    line_breaks: bool = False,
    calls_on_one_line: bool = False,
    blank_line_if_empty: bool = False,
) -> CallSyntax:
    """A call's opener captures its `name`. A call is read even if its wrapper is missing."""
    line = "\n" * line_breaks
    inner_line = "" if calls_on_one_line else line
    calls = [on(call.open, TOOL_ARGS, *BEGIN)]
    calls += [on(empty_call, AFTER_CALL, *BEGIN, finish_call)] if empty_call else []
    outside = _Outside(wrapper, tuple(calls), call.close, framing)
    around = outside.surroundings
    inside, entrances = arguments.states(around), list[Edge]()
    first = [edge.terminal for edge in calls] if wrapper else [arguments.open, call.close]
    if json_body and wrapper:
        inside += json_body.states(
            wrapper.close, Level.WRAPPER, around.interruptions, outside.exits
        )
        entrances += json_body.entrances(call_has_begun=False)
        first.append(OBJECT_START)
    one_call = template(call.open, inner_line, ARGUMENTS, call.close)
    spelling = outside.spelling(one_call, line, wrapper_per_call=wrapper_per_call)
    return CallSyntax(
        edges=outside.content_edges(arguments.close),
        states=outside.states(*inside, in_wrapper=tuple(entrances)),
        spelling=arguments.spelled(
            spelling._replace(no_arguments="\n" * blank_line_if_empty), inner_line
        ),
        first_call=(one_of(*first),),
        tokens=wrapper or (),
    )


def name_then_tags(
    call: Pair,
    arguments: Arguments,
    *,
    wrapper: Pair | None = None,
    name_close: Marker = (),
    json_body: JsonBody | None = None,
    framing: Framing = NO_FRAMING,
    line_breaks: bool = False,
) -> CallSyntax:
    """Calls whose name is the text after their opener."""
    opener, closer = call
    line = "\n" * line_breaks
    outside = _Outside(wrapper, (on(opener, TOOL_NAME, *BEGIN),), closer, framing)
    around = outside.surroundings
    after_name = "{", as_terminal(arguments.open)[:1], closer
    names = _name_edges(name_close, after_name)
    expected = name_close or after_name[1]
    expects = f"the tool's name, and then {example(expected)} or {example(closer)}"
    inside = arguments.states(around)
    first_call = (_NAME, BLANKS, one_of(*after_name, *filter(None, [name_close])))
    if json_body:
        names += json_body.entrances(call_has_begun=True)
        inside += json_body.states(closer, Level.CALL, around.interruptions, outside.exits)
    name = State(TOOL_NAME, Sink.BLANKS, names, broken=BROKEN_CALL, expects=expects)
    spelling = outside.spelling(template(opener, _NAME, name_close, line, ARGUMENTS, closer), line)
    unwrapped = (one_of(first_call, OBJECT_START),) if json_body else first_call
    return CallSyntax(
        edges=outside.content_edges(arguments.close),
        states=outside.states(name, *inside),
        spelling=arguments.spelled(spelling, line),
        first_call=as_terminal(opener) if wrapper else unwrapped,
        tokens=(*(wrapper or ()), *call, name_close),
    )


def _name_edges(name_close: Marker, after_name: tuple[Marker, ...]) -> tuple[Edge, ...]:
    name_over = followed_by((SPACES, one_of("\n", "\r", *after_name)))
    unclosed = on((_NAME, name_over), TOOL_ARGS, name_call)
    last = on((Capture("name", (OFFERED,)), followed_by(END)), TOOL_ARGS, name_call_if_stopped)
    if not name_close:
        return unclosed, last
    missing = warns("missing_closer", f"The tool's name has no {example(name_close)} after it.")
    closed = on((_NAME, BLANKS, *as_terminal(name_close)), TOOL_ARGS, name_call)
    return closed, unclosed._replace(actions=(name_call, missing)), last
