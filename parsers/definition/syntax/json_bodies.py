"""A JSON object with the name and arguments, where a format usually has tags."""

from dataclasses import replace
from typing import NamedTuple

from ...machine.actions.calls import begin_call, finish_call, forget_call
from ...machine.actions.nesting import abandons, closes, opens
from ...spelling import Keys
from ...states import Edge, Level, Sink, State, go, on
from ...terminals import Marker
from .common import AFTER_CALL, BROKEN_CALL, CALL_END, IN_LIST
from .envelopes import TOOL_FIELD, USUAL_KEYS, envelope_states

_PREFIX = "JSON_"
_AFTER_OBJECT = "AFTER_OBJECT"
_LIST_END = "LIST_END"


class JsonBody(NamedTuple):
    name: tuple[str, ...] = USUAL_KEYS.name
    arguments: tuple[str, ...] = USUAL_KEYS.arguments
    may_be_list: bool = False

    def entrances(self, *, call_has_begun: bool) -> tuple[Edge, ...]:
        """The edges for its first bracket."""
        begin = () if call_has_begun else (begin_call,)
        single = on("{", _PREFIX + TOOL_FIELD, *begin, opens(Level.BODY))
        several = on("[", IN_LIST, forget_call, opens(Level.LIST))
        return (single, several) if self.may_be_list else (single,)

    def states(
        self, closer: Marker, level: Level, interruptions: tuple[Edge, ...], exits: tuple[Edge, ...]
    ) -> tuple[State, ...]:
        """From an entrance to `AFTER_CALL`. `closer` ends the body, and closes `level`.

        `interruptions` are the markers that may come too early. `exits` are the same markers, once
        no call is open.
        """
        closing = on("}", _AFTER_OBJECT, closes(Level.BODY))
        fields = envelope_states(Keys(self.name, self.arguments), closing)
        leave = on(closer, AFTER_CALL, closes(level))
        finish = leave._replace(actions=(finish_call, *leave.actions))
        exits = tuple(_closing(edge, Level.LIST, Level.CALL) for edge in (leave, *exits))
        in_list = (go(IN_LIST, finish_call, inside=Level.LIST),) if self.may_be_list else ()
        return (
            *_prefixed(fields),
            State(_PREFIX + BROKEN_CALL, Sink.REST_OF_CALL, exits),
            State(_AFTER_OBJECT, Sink.NOTHING, (), (*in_list, go(CALL_END))),
            State(CALL_END, Sink.STRAY, (finish, *interruptions), closable=True),
            *(self._list_states(exits) if self.may_be_list else ()),
        )

    def _list_states(self, exits: tuple[Edge, ...]) -> tuple[State, ...]:
        entries = (
            *(edge._replace(actions=(abandons(Level.LIST), *edge.actions)) for edge in exits),
            self.entrances(call_has_begun=False)[0],
            on(",", IN_LIST),
            on("]", _LIST_END, closes(Level.LIST)),
        )
        return State(IN_LIST, Sink.STRAY, entries), State(_LIST_END, Sink.STRAY, exits)


def _closing(edge: Edge, *closed: Level) -> Edge:
    return edge._replace(actions=(*map(closes, closed), *edge.actions))


def _prefixed(states: tuple[State, ...]) -> list[State]:
    """The tags have states of the same names."""
    names = {state.name: _PREFIX + state.name for state in states}

    def moved(edges: tuple[Edge, ...]) -> tuple[Edge, ...]:
        return tuple(edge._replace(to=names.get(edge.to, edge.to)) for edge in edges)

    return [
        replace(
            state,
            name=names[state.name],
            edges=moved(state.edges),
            otherwise=moved(state.otherwise),
            shortcuts=moved(state.shortcuts),
            broken=_PREFIX + BROKEN_CALL,
        )
        for state in states
    ]
