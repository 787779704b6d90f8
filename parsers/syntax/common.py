"""State names and actions that several call syntaxes share."""

from ..machine.actions.calls import begin_call, fails
from ..machine.actions.nesting import closes, opens
from ..machine.actions.prose import warns
from ..states import CONTENT, Action, Level, Sink, State, go

IN_WRAPPER = "IN_WRAPPER"
IN_LIST = "IN_LIST"
TOOL_NAME = "TOOL_NAME"
TOOL_ARGS = "TOOL_ARGS"
CALL_END = "CALL_END"
AFTER_CALL = "AFTER_CALL"
BROKEN_CALL = "BROKEN_CALL"

BEGIN = (begin_call, opens(Level.CALL))
NO_CALL = warns("empty_wrapper", "No call follows this marker.")
NO_CLOSER = fails("the next one starts before its closer")
WRAPPER_FIRST = fails("its wrapper closes before it does")


def after_call(*in_content: Action, lists: bool = False, outside: str = CONTENT) -> State:
    """Goes back to whatever the call was in."""
    edges = (
        *([go(IN_LIST, inside=Level.LIST)] if lists else []),
        go(IN_WRAPPER, inside=Level.WRAPPER),
        go(outside, closes(Level.TAG), *in_content),
    )
    return State(AFTER_CALL, Sink.NOTHING, (), edges)
