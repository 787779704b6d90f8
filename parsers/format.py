"""A compiled format: its states, how its template writes a turn, and facts about it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from .ids import Ids
from .machine.actions.nesting import closes
from .machine.actions.prose import keep
from .spelling import Spelling, Template, spell
from .states import CONTENT, REASONING, Edge, Level, Sink, State, on
from .suffix import Suffix
from .terminals import Choice, Marker, Terminal

_NEEDED_FLAGS = {"vllm": ["--enable-auto-tool-choice"]}
# Its parser is part of the model, so no flag chooses one.
_WITHOUT_FLAGS = ("ollama",)


class Thinking(NamedTuple):
    """The markers of a thinking block."""

    opener: Marker
    closer: Marker
    # A call's opener also ends the block.
    ended_by_calls: bool = False
    # The closer has another use, so one with no opener is not stray.
    shared_closer: bool = False

    @property
    def spellings(self) -> list[tuple[str, str]]:
        """The opener and closer as text: one pair, or one for each of their alternatives."""
        opener, closer = self.opener, self.closer
        if isinstance(opener, Choice) and isinstance(closer, Choice):
            pairs = zip(opener.options, closer.options, strict=False)
            return [(spell(first), spell(last)) for first, last in pairs]
        return [(spell(opener), spell(closer))]


class Layout(NamedTuple):
    """What the template writes around reasoning and content."""

    # The opener, which a prompt may have written, and the closer.
    reasoning: tuple[Template, Template] | None = None
    content: tuple[Template, Template] = ((), ())
    # The markers around content are written even when it is empty.
    always_content: bool = False
    # The opener of content that calls follow, where that differs.
    before_calls: Template = ()
    # Between content and calls, if there are both.
    gap: str = ""
    # Between any two messages of the turn, and after the last.
    between: Template = ()
    end: Template = ()
    # Calls stand before the closer of the content, whose markers are written for them too.
    calls_in_content: bool = False


class Architecture(NamedTuple):
    """A model class, as `config.json` names it, and the marker pairs around its JSON answers."""

    name: str
    answers: tuple[tuple[str, str], ...]


class EngineParsers(NamedTuple):
    """An engine's own names for the parsers that read a format."""

    # The usual one first.
    tool_parsers: tuple[str, ...] = ()
    reasoning_parser: str | None = None


@dataclass(frozen=True, eq=False)
class Format:
    """One wire format, compiled from its definition."""

    name: str
    summary: str
    models: str
    states: tuple[State, ...]
    # The edges that only exist because of calls.
    call_edges: frozenset[Edge]
    spelling: Spelling
    layout: Layout
    # The first state, and the first if the prompt opened the thinking block.
    start: str
    start_in_reasoning: str
    # The prompt usually does.
    starts_in_reasoning: bool
    # The one that its template writes comes first.
    thinking_blocks: tuple[Thinking, ...]
    # The markers that are single tokens, and of those the ones that end and start a turn.
    tokens: tuple[str, ...]
    stops: tuple[str, ...]
    headers: tuple[str, ...]
    # The markers that its models' tokenizers are known to flag as special, as they do the stops.
    special_tokens: tuple[str, ...]
    # Its tokens decode to no text, so only ids, or their names in the vocabulary, show them.
    needs_token_ids: bool
    ids: Ids
    engines: Mapping[str, EngineParsers]
    # What is left of a call when special tokens are skipped.
    residue: tuple[Terminal, ...]
    # If the grammar depends on the model's class: the choices, the usual one first.
    architectures: tuple[Architecture, ...]
    # What a checkpoint may add to its tokens, and the whole definition without that.
    suffix: Suffix | None = None
    unsuffixed: dict[str, Any] | None = None
    # A user's own format keeps its definition, as it was given. A built-in format has `None`.
    definition: dict[str, Any] | None = None

    @property
    def name_in_trace(self) -> str:
        """Its name, except that a version 1 definition is stored under that of its base."""
        return str((self.definition or {}).get("base", self.name))

    def parsers_in(self, engine: str) -> EngineParsers:
        return self.engines.get(engine, EngineParsers())

    def server_flags(self, *, with_reasoning: bool) -> dict[str, str]:
        """What each engine that has a tool parser for it is started with."""
        flags = {}
        for engine, (tool_parsers, reasoning_parser) in self.engines.items():
            if tool_parsers and engine not in _WITHOUT_FLAGS:
                words = [*_NEEDED_FLAGS.get(engine, ()), "--tool-call-parser", tool_parsers[0]]
                if with_reasoning and reasoning_parser:
                    words += ["--reasoning-parser", reasoning_parser]
                flags[engine] = " ".join(words)
        return flags

    @cached_property
    def without_thinking(self) -> "Format":
        """The same format, as a server with no reasoning parser reads it."""
        if not self.thinking or self.thinking.shared_closer:
            return self
        markers = {spell(self.thinking.opener), spell(self.thinking.closer)}
        states = tuple(
            replace(state, edges=tuple(e for e in state.edges if spell(e.terminal) not in markers))
            for state in self.states
        )
        return replace(self, states=states)

    @property
    def thinking(self) -> Thinking | None:
        return self.thinking_blocks[0] if self.thinking_blocks else None

    @property
    def aliases(self) -> tuple[str, ...]:
        names = (name for engine in self.engines.values() for name in engine.tool_parsers)
        return tuple(name for name in dict.fromkeys(names) if name != self.name)

    @cached_property
    def by_name(self) -> dict[str, State]:
        return {state.name: state for state in self.states}

    @cached_property
    def names_tools(self) -> bool:
        return any(state.names_tools for state in self.states)

    @cached_property
    def literals(self) -> tuple[str, ...]:
        """Every fixed piece of text that the format looks for."""
        found = [piece for state in self.states for piece in state.pieces if isinstance(piece, str)]
        return tuple(dict.fromkeys([*self.tokens, *filter(None, found)]))

    @cached_property
    def markers(self) -> tuple[str, ...]:
        """Its literals, without the punctuation and keys of the JSON or Python inside calls."""
        return tuple(
            text
            for text in self.literals
            if text in self.tokens or (len(text) > 2 and not text.startswith(('"', " ")))
        )

    @cached_property
    def opening(self) -> str:
        """The marker that its template writes first in a call, or nothing if calls are bare."""
        written = (*self.spelling.begin, *self.spelling.call)
        first = next((p for p in written if not (isinstance(p, str) and p.isspace())), "")
        return first if isinstance(first, str) and first in self.markers else ""

    @cached_property
    def openers_in_reasoning(self) -> frozenset[str]:
        """The markers that open a call from inside the thinking block."""
        edges = self.by_name[REASONING].edges if self.thinking else ()
        return frozenset(spell(edge.terminal) for edge in edges if edge in self.call_edges)

    @cached_property
    def without_calls(self) -> "Format":
        """The same format, reading calls as the content that they are written in."""

        def prose_only(state: State) -> State:
            edges = [edge for edge in state.edges if edge not in self.call_edges]
            if state.sink is Sink.REASONING:
                openers = [edge.terminal for edge in state.edges if edge in self.call_edges]
                edges += [on(opener, CONTENT, closes(Level.BLOCK), keep) for opener in openers]
            return replace(state, edges=tuple(edges))

        return replace(self, states=tuple(map(prose_only, self.states)))
