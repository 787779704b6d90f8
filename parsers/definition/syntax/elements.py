"""Arguments written as elements that are named after their keys, and may hold other elements."""

from typing import NamedTuple

from ...machine.actions.calls import fails, finish_call
from ...machine.actions.elements import close_element, end_last_element, opens_element
from ...spelling import VALUE, Spelling, template
from ...states import Level, Sink, State, go, on
from ...terminals import ONE_NEWLINE, Marker, as_terminal
from .common import AFTER_CALL, BROKEN_CALL, TOOL_ARGS
from .tag_arguments import REPAIR, TOOL_VALUE, Surroundings, before

IN_ELEMENT = "IN_ELEMENT"
AFTER_ELEMENT = "AFTER_ELEMENT"


class Elements(NamedTuple):
    """Both tags capture the `key`. A list's entries have the key `item`."""

    open: Marker
    close: Marker
    item: str = "item"

    def spelled(self, call: Spelling, line: str) -> Spelling:
        return call._replace(argument=template(self.open, VALUE, self.close), item=self.item)

    def states(self, around: Surroundings) -> tuple[State, ...]:
        """An element is read as a raw value until another opens inside it."""
        opening = on(self.open, TOOL_VALUE, opens_element(self.item))
        goes_on = before(self.close, self.open, around.call_end)
        arguments = (
            on(around.call_end, AFTER_CALL, finish_call),
            *around.interruptions,
            on(self.close, BROKEN_CALL, fails("an element closes that was never opened")),
            opening,
        )
        value = (
            on(around.true_end, AFTER_CALL, end_last_element, REPAIR, finish_call),
            on((*as_terminal(self.close), goes_on), AFTER_ELEMENT, close_element),
            opening._replace(terminal=(ONE_NEWLINE, *opening.terminal)),
        )
        inside = (on(self.close, AFTER_ELEMENT, close_element), opening)
        outwards = (go(IN_ELEMENT, inside=Level.VALUE), go(TOOL_ARGS))
        return (
            State(TOOL_ARGS, Sink.STRAY, arguments, broken=BROKEN_CALL, closable=True),
            State(TOOL_VALUE, Sink.RAW_VALUE, value, broken=BROKEN_CALL),
            State(IN_ELEMENT, Sink.STRAY, inside, broken=BROKEN_CALL),
            State(AFTER_ELEMENT, Sink.NOTHING, (), outwards),
        )
