"""A format's states, linked up so that following an edge looks nothing up by name."""

from collections.abc import Callable
from functools import lru_cache

from ..definition import KEEP, LITERAL_SINKS, Edge, Format, Sink, State
from ..diagram import trigger_of
from .lexer import Lexer
from .patterns import Captures, Vocabulary
from .turn import Turn


class Link:
    """An edge. `to` is `None` where it only keeps its text, which is no move."""

    __slots__ = ("actions", "captures", "edge", "ends_stream", "ends_turn", "inside", "move", "to")

    def __init__(self, node: "Node", edge: Edge, captures: Captures) -> None:
        self.edge = edge
        self.inside = edge.inside
        self.captures = captures
        self.actions: list[tuple[Callable[..., None], tuple[object, ...]]] = [
            (getattr(Turn, verb), details) for verb, details in edge.actions
        ]
        self.to = None if edge.to == node.name and KEEP in edge.actions else node.others[edge.to]
        self.move = (node.name, trigger_of(node.state, edge), edge.to)
        self.ends_turn = self.ends_stream = False


class Node:
    """A state. What it needs for reading is compiled when a parser first gets here."""

    __slots__ = (
        "_vocabulary",
        "is_prose",
        "is_reasoning",
        "is_stray",
        "lexer",
        "links",
        "name",
        "others",
        "otherwise",
        "passes_on",
        "ready",
        "sink",
        "skips_blanks",
        "state",
    )
    lexer: Lexer
    links: dict[str, Link]
    otherwise: list[Link]

    def __init__(self, state: State, others: dict[str, "Node"], vocabulary: Vocabulary) -> None:
        self.state, self.name, self.sink = state, state.name, state.sink
        self.others = others
        self.is_reasoning = state.sink is Sink.REASONING
        self.is_prose = self.is_reasoning or state.sink is Sink.CONTENT
        self.is_stray = state.sink is Sink.STRAY
        self.skips_blanks = state.sink is Sink.BLANKS
        self.passes_on = state.sink is Sink.NOTHING and not state.edges
        self.ready = False
        self._vocabulary = vocabulary

    def compile(self) -> None:
        self.otherwise = [Link(self, edge, []) for edge in self.state.otherwise]
        if not self.passes_on and self.sink not in LITERAL_SINKS:
            lexer = Lexer(self.state, self._vocabulary)
            links = {name: Link(self, e, lexer.captures[name]) for name, e in lexer.edges.items()}
            for link in links.values():
                link.ends_turn = link.edge in lexer.ends_of_turn
                link.ends_stream = link.edge is lexer.end_of_stream
            self.lexer, self.links = lexer, links
        # Last, because threads share a node.
        self.ready = True


# Room for every format, and for the tool lists and special tokens of recent callers.
@lru_cache(maxsize=256)
def _link(format: Format, vocabulary: Vocabulary) -> dict[str, Node]:
    nodes: dict[str, Node] = {}
    nodes |= {state.name: Node(state, nodes, vocabulary) for state in format.states}
    return nodes


def nodes_for(format: Format, vocabulary: Vocabulary) -> dict[str, Node]:
    """Shared by all parsers whose tools make no difference to them."""
    return _link(format, vocabulary if format.names_tools else vocabulary._replace(offered=()))
