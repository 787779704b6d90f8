"""Arguments written as tags around raw values."""

from dataclasses import replace
from typing import NamedTuple

from ...machine.actions.arguments import (
    Typing,
    begins_value,
    check_repeated_key,
    decode_entity,
    end_value,
    take_key,
)
from ...machine.actions.calls import fails, finish_call
from ...machine.actions.nesting import closes, opens
from ...machine.actions.prose import warns
from ...readers.entities import ENTITY
from ...spelling import VALUE, Spelling, Verbatim, example, template
from ...states import Action, Edge, Level, Sink, State, go, on
from ...terminals import (
    BLANKS,
    END,
    ONE_NEWLINE,
    Capture,
    Choice,
    Marker,
    Terminal,
    as_terminal,
    blanks,
    followed_by,
    one_of,
    optional,
)
from .common import AFTER_CALL, BROKEN_CALL, TOOL_ARGS, Pair

TOOL_VALUE = "TOOL_VALUE"
VALUE_START = "VALUE_START"
VERBATIM = "VERBATIM"
TOOL_JSON = "TOOL_JSON"

REPAIR = warns("missing_closer", "The value before this has no closing tag, so it ends here.")
_END_VALUE = (end_value, closes(Level.VALUE))
_CLOSE_VALUE = (check_repeated_key, *_END_VALUE)


class Surroundings(NamedTuple):
    """What a call's arguments need to know of the markers around them."""

    call_end: Marker
    # One of these follows a call's true closer, unless the output ends.
    after: tuple[Marker, ...]
    # The markers that end a call before its closer.
    interruptions: tuple[Edge, ...]

    @property
    def true_end(self) -> Terminal:
        """The call's closer, where it cannot be part of a value."""
        is_over = followed_by((BLANKS, one_of(*self.after)), END)
        return ONE_NEWLINE, *as_terminal(self.call_end), is_over


def before(*markers: Marker) -> Choice:
    """A closing tag may be part of the value, so it only counts where the call goes on from it."""
    return followed_by((BLANKS, one_of(*markers)), END)


class Types(NamedTuple):
    """What a tag's `type` says of a string, and of the other types unless it names them."""

    string: str = "string"
    other: str | None = None

    @property
    def known(self) -> frozenset[str]:
        return frozenset({"integer", *(word for _, word in self.written)})

    @property
    def written(self) -> tuple[tuple[str, str], ...]:
        others = ("null", "boolean", "number", "array", "object")
        return ("string", self.string), *((kind, self.other or kind) for kind in others)


class Arguments(NamedTuple):
    """The tags around an argument. `open` captures the `key`, and perhaps a `type`."""

    open: Marker
    close: Marker
    type_tag: Marker = ()
    value_open: Marker = ()
    on_own_lines: bool = False
    verbatim: Verbatim | None = None
    json_values: bool = False
    entities: bool = False
    types: Types = Types()
    guess_types: bool = False
    nested_in: tuple[str, ...] = ()
    json: Pair | None = None

    def spelled(self, call: Spelling, line: str) -> Spelling:
        """`call` with these arguments. The template writes `line` between two tags."""
        padding = "\n" * self.on_own_lines
        return call._replace(
            argument=template(self._opener(line), padding, VALUE, padding, self.close, line),
            types=self.types.written,
            verbatim=self.verbatim,
            json_values=self.json_values,
            entities=self.entities,
        )

    def states(self, around: Surroundings) -> tuple[State, ...]:
        """From a call's name to `AFTER_CALL`."""
        opener, json = self._opener("", self._maybe_type_tag()), self.json
        typing = Typing(
            self.types.string, self.types.known, self.guess_types, self.nested_in, self.json_values
        )
        start = VALUE_START if self.on_own_lines or self.verbatim else TOOL_VALUE
        begin: tuple[Action, ...] = (take_key, opens(Level.VALUE), begins_value(typing))
        goes_on = before(opener, around.call_end)
        closer = (*as_terminal(self.close), goes_on)
        value = (
            on((ONE_NEWLINE, *closer) if self.on_own_lines else closer, TOOL_ARGS, *_CLOSE_VALUE),
            on(("\n", *opener), start, REPAIR, *_END_VALUE, *begin),
            on(around.true_end, AFTER_CALL, REPAIR, *_END_VALUE, finish_call),
        )
        unopened = fails(f"a value has no {example(self._opener(''))} before it")
        arguments = (
            on(opener, start, *begin),
            on(around.call_end, AFTER_CALL, finish_call),
            on(followed_by("{"), TOOL_JSON),
            *([on(json.open, TOOL_JSON), on(json.close, TOOL_ARGS)] if json else []),
            on(self.close, BROKEN_CALL, unopened),
            *around.interruptions,
        )
        return (
            State(TOOL_ARGS, Sink.STRAY, arguments, broken=BROKEN_CALL, closable=True),
            *self._value_states(value, goes_on),
            State(TOOL_JSON, Sink.ARGUMENTS, (), (go(TOOL_ARGS),), BROKEN_CALL),
        )

    def _value_states(self, ends: tuple[Edge, ...], goes_on: Choice) -> list[State]:
        first, inside, quoted = [], [], []
        if self.verbatim:
            opener, closer = self.verbatim.open, self.verbatim.close
            first.append(on((BLANKS, opener), VERBATIM))
            inside.append(on(opener, VERBATIM))
            edges = (
                on((closer, BLANKS, *as_terminal(self.close), goes_on), TOOL_ARGS, *_CLOSE_VALUE),
                on((closer, goes_on), TOOL_ARGS, REPAIR, *_END_VALUE),
                on(closer, TOOL_VALUE),
            )
            quoted.append(State(VERBATIM, Sink.RAW_VALUE, edges))
        if self.on_own_lines:
            first.append(on("\n", TOOL_VALUE))
        if self.entities:
            inside.append(on(ENTITY, TOOL_VALUE, decode_entity))
        start = State(VALUE_START, Sink.NOTHING, (*ends, *first), (go(TOOL_VALUE),))
        value = State(TOOL_VALUE, Sink.RAW_VALUE, (*ends, *inside))
        return [*([start] if first else []), value, *quoted]

    def _opener(self, line: str, type_tag: Terminal = ()) -> Terminal:
        """All that stands before the value."""
        key = (*as_terminal(self.open), *type_tag)
        if not self.value_open:
            return key
        return *key, blanks(line), Capture("opener", as_terminal(self.value_open))

    def _maybe_type_tag(self) -> Terminal:
        """It captures a `hint`, since the key's own tag may have a `type` too."""
        pieces = [
            replace(piece, name="hint") if isinstance(piece, Capture) else piece
            for piece in as_terminal(self.type_tag)
        ]
        return (optional(BLANKS, *pieces),) if pieces else ()
