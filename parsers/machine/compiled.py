"""A format's states, ready to run: following an edge looks nothing up by name."""

import re
from functools import lru_cache

from ..diagram import trigger_of
from ..format import Format
from ..states import LITERAL_SINKS, Edge, Sink, State
from ..terminals import label
from .actions.prose import begin_citation, end_citation, keep
from .lexer import Lexer
from .patterns import Captures, Matcher, Vocabulary, patterns_for


class CompiledEdge:
    """`to` is `None` where the edge only keeps its text, which is no move."""

    __slots__ = (
        "actions",
        "captures",
        "edge",
        "ends_stream",
        "ends_turn",
        "inside",
        "may_be_mentioned",
        "move",
        "only_moves",
        "to",
    )

    def __init__(self, source: "CompiledState", edge: Edge, captures: Captures) -> None:
        self.edge = edge
        self.inside = edge.inside
        self.captures = captures
        self.actions = edge.actions
        stays = edge.to == source.name and keep in edge.actions
        self.to = None if stays else source.others[edge.to]
        # Entering its state changes nothing else.
        self.only_moves = self.to is not None and not (
            self.to.passes_on
            or self.to.is_reasoning != source.is_reasoning
            or source.sink is Sink.REST_OF_CALL
        )
        self.move = (source.name, trigger_of(source.row, edge), edge.to)
        self.ends_turn = self.ends_stream = False
        self.may_be_mentioned = source.is_prose and _is_tag(edge)


def _is_tag(edge: Edge) -> bool:
    """Citations and plain words belong in the middle of a sentence. Other markers do not."""
    spelled = label(edge.terminal)
    cites = begin_citation in edge.actions or end_citation in edge.actions
    return len(spelled) > 3 and not spelled[0].isalnum() and not cites


class CompiledState:
    """What a state needs for reading is compiled when a parser first gets there."""

    __slots__ = (
        "_vocabulary",
        "drops_newlines",
        "edges",
        "is_prose",
        "is_reasoning",
        "is_stray",
        "lexer",
        "name",
        "others",
        "otherwise",
        "passes_on",
        "ready",
        "row",
        "shortcut",
        "sink",
        "skips_blanks",
    )
    lexer: Lexer
    edges: dict[str, CompiledEdge]
    otherwise: list[CompiledEdge]

    def __init__(
        self, row: State, others: dict[str, "CompiledState"], vocabulary: Vocabulary
    ) -> None:
        # Its row in the format's table of states.
        self.row = row
        self.name, self.sink = row.name, row.sink
        self.others = others
        self.is_reasoning = row.sink is Sink.REASONING
        self.is_prose = self.is_reasoning or row.sink is Sink.CONTENT
        self.is_stray = row.sink is Sink.STRAY
        self.skips_blanks = row.sink is Sink.BLANKS
        self.passes_on = row.sink is Sink.NOTHING and not row.edges
        self.shortcut: Matcher | None = self._compile_shortcuts if row.shortcuts else None
        self.ready = False
        self._vocabulary = vocabulary

    def compile(self) -> None:
        self.otherwise = [CompiledEdge(self, edge, []) for edge in self.row.otherwise]
        if not self.passes_on and self.sink not in LITERAL_SINKS:
            lexer = Lexer(self.row, self._vocabulary)
            edges = {
                name: CompiledEdge(self, edge, lexer.captures[name])
                for name, edge in lexer.edges.items()
            }
            for compiled in edges.values():
                compiled.ends_turn = compiled.edge in lexer.ends_of_turn
                compiled.may_be_mentioned &= not compiled.ends_turn
                compiled.ends_stream = compiled.edge is lexer.end_of_stream
            self.drops_newlines = self.is_stray and not lexer.match("\n", 0)
            self.lexer, self.edges = lexer, edges
        # Last, because threads share a state.
        self.ready = True

    def _compile_shortcuts(self, view: str, pos: int) -> re.Match[str] | None:
        """On first use, since a whole parse and a trace never take one."""
        edges = self.row.shortcuts
        terminals = tuple(edge.terminal for edge in edges)
        patterns = patterns_for(terminals, self._vocabulary._replace(offered=()), "shortcut")
        for name, edge in zip(patterns.names, edges, strict=True):
            self.edges[name] = CompiledEdge(self, edge, patterns.captures[name])
        self.shortcut = patterns.match
        return patterns.match(view, pos)


# Room for every format, and for the tool lists and special tokens of recent callers.
@lru_cache(maxsize=256)
def _compiled(format: Format, vocabulary: Vocabulary) -> dict[str, CompiledState]:
    states: dict[str, CompiledState] = {}
    states |= {row.name: CompiledState(row, states, vocabulary) for row in format.states}
    return states


def compiled_states(format: Format, vocabulary: Vocabulary) -> dict[str, CompiledState]:
    """Shared by all parsers whose tools make no difference to them."""
    return _compiled(format, vocabulary if format.names_tools else vocabulary._replace(offered=()))
