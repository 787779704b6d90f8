"""What several syntaxes share: the parts of a definition, state names and actions."""

from typing import NamedTuple

from ...format import Layout, Thinking
from ...machine.actions.calls import begin_call, fails
from ...machine.actions.nesting import abandons, closes, opens
from ...machine.actions.prose import skip_newlines, warns
from ...spelling import Spelling, example
from ...states import CONTENT, Action, Edge, Level, Sink, State, go, on
from ...terminals import NEWLINES, Marker, Pattern, Terminal, as_terminal

IN_WRAPPER = "IN_WRAPPER"
IN_LIST = "IN_LIST"
TOOL_NAME = "TOOL_NAME"
TOOL_ARGS = "TOOL_ARGS"
CALL_END = "CALL_END"
AFTER_CALL = "AFTER_CALL"
BROKEN_CALL = "BROKEN_CALL"

BEGIN = (begin_call, opens(Level.CALL))
NO_CALL = warns("empty_wrapper", "No call follows this marker.")
DOUBLED = warns("empty_wrapper", "No call stands between this marker and the one before it.")
NO_CLOSER = fails("the next one starts before its closer")
WRAPPER_FIRST = fails("its wrapper closes before it does")
IN_THINKING = warns("call_in_reasoning", "This call starts inside the thinking block.")


class Pair(NamedTuple):
    open: Marker
    close: Marker


class Framing(NamedTuple):
    """The newlines around a marker that belong to the template."""

    before: Terminal = ()
    after: tuple[Action, ...] = ()
    # What the template writes before the calls, even with no content.
    lead: str = ""

    def on(self, marker: Marker, to: str, *actions: Action) -> Edge:
        return on((*self.before, *as_terminal(marker)), to, *actions, *self.after)


NO_FRAMING = Framing()
FRAMINGS = {
    "none": NO_FRAMING,
    "newlines": Framing((NEWLINES,), (skip_newlines,)),
    "blank_line_before": Framing((Pattern(r"\n{0,2}"),), lead="\n\n"),
}


class CallSyntax(NamedTuple):
    """`edges` leave the content state. The first is the opener that may also end reasoning."""

    edges: tuple[Edge, ...]
    states: tuple[State, ...]
    spelling: Spelling
    # What follows that opener when a call really starts, and not when thinking only speaks of one.
    first_call: Terminal
    tokens: tuple[Marker, ...] = ()
    start: str = CONTENT


class TurnSyntax(NamedTuple):
    """All the states of a format, with what `Format` needs to know about them."""

    states: tuple[State, ...]
    call_edges: frozenset[Edge]
    spelling: Spelling
    layout: Layout
    start: str
    start_in_reasoning: str
    thinking_blocks: tuple[Thinking, ...]
    call_tokens: tuple[Marker, ...]
    prose_tokens: tuple[Marker, ...] = ()


def without_wrapper(call: Edge, wrapper: Pair) -> Edge:
    """The edge into a call, where its wrapper should have opened first."""
    message = f"This call has no {example(wrapper.open)} before it."
    return call._replace(actions=(warns("missing_opener", message), *call.actions))


def opened_again(opener: Edge) -> Edge:
    """The edge for a wrapper's opener, met between its calls, while it is still open."""
    return opener._replace(actions=(abandons(Level.WRAPPER), *opener.actions))


def after_call(*in_content: Action, lists: bool = False, outside: str = CONTENT) -> State:
    """Goes back to whatever the call was in."""
    edges = (
        *([go(IN_LIST, inside=Level.LIST)] if lists else []),
        go(IN_WRAPPER, inside=Level.WRAPPER),
        go(outside, closes(Level.TAG), *in_content),
    )
    return State(AFTER_CALL, Sink.NOTHING, (), edges)
