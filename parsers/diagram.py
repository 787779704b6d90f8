"""A format's states and transitions, as data for a picture."""

from functools import lru_cache
from typing import TypedDict

from .format import Format
from .states import CONTENT, LITERAL_SINKS, Edge, Sink, State
from .terminals import label


class Diagram(TypedDict):
    states: list[str]
    # Each `[from, trigger, to]`, as in a trace's moves.
    edges: list[list[str]]


def trigger_of(state: State, edge: Edge) -> str:
    """What makes `state` take `edge`, in words."""
    if edge.terminal:
        return label(edge.terminal) or "what follows"
    if state.sink in LITERAL_SINKS:
        return "end of value"
    if state.sink is Sink.REST_OF_CALL:
        return "end of the broken call"
    return "other text" if state.edges else "at once"


@lru_cache(maxsize=64)
def diagram(format: Format) -> Diagram:
    """The states stand in the order in which a turn first reaches them."""
    edges = {state.name: _edges(state) for state in format.states}
    order = [format.start_in_reasoning] * bool(format.thinking) + [format.start, CONTENT]
    order = list(dict.fromkeys(order))
    for name in order:  # grows as it goes
        order += dict.fromkeys(to for _, _, to in edges[name] if to not in order)
    return {"states": order, "edges": [edge for name in order for edge in edges[name]]}


def _edges(state: State) -> list[list[str]]:
    pairs = [(trigger_of(state, edge), edge.to) for edge in (*state.edges, *state.otherwise)]
    pairs += [("malformed", state.broken)] if state.broken != CONTENT else []
    return [[state.name, trigger, to] for trigger, to in dict.fromkeys(pairs)]
