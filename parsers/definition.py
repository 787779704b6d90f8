"""How a format is described: states, the edges between them, and what each edge does."""

from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property
from string import hexdigits
from typing import Any, NamedTuple

from .readers.dialects import JSON, Dialect
from .spelling import Spelling, Template, spell
from .terminals import OFFERED, Marker, Piece, Terminal, as_terminal, pieces_in

CONTENT = "CONTENT"
REASONING = "REASONING"


# These two are integers because those hash without a Python-level call.
class Sink(IntEnum):
    """Where a state sends the text that is not one of its terminals."""

    CONTENT = auto()
    REASONING = auto()
    RAW_VALUE = auto()
    STRAY = auto()  # dropped, with a diagnostic unless it is blank
    BLANKS = auto()  # blanks are framing, and any other text is unexpected
    NOTHING = auto()  # any text is unexpected
    REST_OF_CALL = auto()  # dropped, minding its quotes and brackets

    # These read one literal, and then take the state's `otherwise` edge.
    NAME = auto()
    ID = auto()
    ARGUMENTS = auto()
    VALUE = auto()
    IGNORED = auto()


LITERAL_SINKS = (Sink.NAME, Sink.ID, Sink.ARGUMENTS, Sink.VALUE, Sink.IGNORED)


class Level(IntEnum):
    """What an entry on the bracket stack opened. Each level is open at most once."""

    BLOCK = auto()  # reasoning or an answer
    TAG = auto()  # announces calls, and has no closer
    WRAPPER = auto()
    LIST = auto()
    CALL = auto()
    BODY = auto()
    VALUE = auto()


class Action(NamedTuple):
    """A method of `machine.turn.Turn`, and its arguments after the matched terminal."""

    verb: str
    details: tuple[object, ...] = ()


KEEP = Action("keep")
HOLD = Action("hold")
GIVE_BACK = Action("give_back")
DISCARD = Action("discard")
SWALLOW_NEWLINES = Action("swallow_newlines")
BEGIN_CALL = Action("begin_call")
AWAIT_ID = Action("await_id")
NAME_IF_STOPPED = Action("name_if_stopped")
NAME_CALL = Action("name_call")
OPEN_ARGUMENTS = Action("open_arguments")
WAIT = Action("wait")
KEY = Action("key")
END_VALUE = Action("end_value")
FINISH_CALL = Action("finish_call")
BEGIN_CITATION = Action("begin_citation")
END_CITATION = Action("end_citation")


class Typing(NamedTuple):
    """What decides a raw value's type, besides the tool's schema."""

    # The value of the tag's `type` capture that marks a string. Any other marks JSON.
    string: str | None = None
    # With no attribute and no schema, try JSON before keeping the text.
    guesses: bool = False
    # A first key with one of these names, which the tool lacks, may hold all the arguments.
    nests: tuple[str, ...] = ()


def begins_value(typing: Typing) -> Action:
    return Action("begin_value", (typing,))


def opens(level: Level) -> Action:
    return Action("open", (level,))


def closes(level: Level) -> Action:
    return Action("close", (level,))


def stray_closer(unless_open: Level | None = None) -> Action:
    return Action("stray_closer", (unless_open,))


def abandons(level: Level) -> Action:
    return Action("abandon", (level,))


def warns(kind: str, message: str) -> Action:
    return Action("warn", (kind, message))


def fails(reason: str) -> Action:
    return Action("fail", (reason,))


class Edge(NamedTuple):
    """A transition. With no terminal it consumes nothing, and may require an open level."""

    terminal: Terminal
    to: str
    actions: tuple[Action, ...] = ()
    inside: Level | None = None


def on(terminal: Marker, to: str, *actions: Action) -> Edge:
    return Edge(as_terminal(terminal), to, actions)


def go(to: str, *actions: Action, inside: Level | None = None) -> Edge:
    return Edge((), to, actions, inside)


@dataclass(frozen=True, eq=False)
class State:
    """The earliest terminal in the text wins, and on a tie the one listed first."""

    name: str
    sink: Sink
    edges: tuple[Edge, ...] = ()
    # The first of these that applies is taken on unexpected text, or once a literal is read.
    otherwise: tuple[Edge, ...] = ()
    # Where to go when the call turns out to be malformed.
    broken: str = CONTENT
    # If the stream ends here, the call lacks nothing but its closer.
    closable: bool = False
    # If it ends inside one of the terminals, that text is a cut-off marker and not prose.
    strict: bool = False
    dialect: Dialect = JSON

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(piece for edge in self.edges for piece in pieces_in(edge.terminal))

    @cached_property
    def names_tools(self) -> bool:
        return OFFERED in self.pieces


class Thinking(NamedTuple):
    """The markers of the thinking block."""

    opener: Marker
    closer: Marker
    opened_by_prompt: bool = False
    # A call's opener also ends the block.
    ended_by_calls: bool = False
    # The opener is ignored anywhere in the block, not only at its start.
    repeats_opener: bool = False
    # What the template writes after the opener, before the closer and after the closer.
    padding: tuple[str, str, str] = ("", "", "")
    # The closer has another use, so one with no opener is not stray.
    shared_closer: bool = False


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


class Ids(NamedTuple):
    """The shape of a generated call id. With no `length`, ids count up from zero."""

    prefix: str = "call_"
    alphabet: str = hexdigits[:16]
    length: int | None = 24


_USUAL_IDS = Ids()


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
    """One wire format. `syntax.turn.define` assembles it from its parts."""

    name: str
    summary: str
    models: str
    states: tuple[State, ...]
    # The edges that only exist because of calls.
    call_edges: frozenset[Edge]
    spelling: Spelling
    layout: Layout
    start: str = CONTENT
    start_in_reasoning: str = REASONING
    thinking: Thinking | None = None
    # The markers that are single tokens, and of those the ones that end and start a turn.
    tokens: tuple[str, ...] = ()
    stops: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    ids: Ids = _USUAL_IDS
    # The engines' tool parsers for it, the usual one first, and their reasoning parsers.
    vllm: tuple[str, ...] = ()
    sglang: tuple[str, ...] = ()
    vllm_reasoning: str | None = None
    sglang_reasoning: str | None = None
    # A regular expression for what is left of a call when special tokens are skipped.
    residue: str | None = None
    # If the grammar depends on the model's class: the choices, the usual one first.
    architectures: tuple[Architecture, ...] = ()
    # A user's own format keeps its definition, as it was given. A built-in format has `None`.
    definition: dict[str, Any] | None = None

    @property
    def name_in_trace(self) -> str:
        """Its name, except that a version 1 definition is stored under that of its base."""
        return str((self.definition or {}).get("base", self.name))

    def parsers_in(self, engine: str) -> EngineParsers:
        known = {
            "vllm": EngineParsers(self.vllm, self.vllm_reasoning),
            "sglang": EngineParsers(self.sglang, self.sglang_reasoning),
        }
        return known.get(engine, EngineParsers())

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
    def starts_in_reasoning(self) -> bool:
        return self.thinking is not None and self.thinking.opened_by_prompt

    @property
    def aliases(self) -> tuple[str, ...]:
        return tuple(name for name in dict.fromkeys(self.vllm + self.sglang) if name != self.name)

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
                edges += [on(opener, CONTENT, closes(Level.BLOCK), KEEP) for opener in openers]
            return replace(state, edges=tuple(edges))

        return replace(self, states=tuple(map(prose_only, self.states)))
