"""Calls written as nested tags, with raw values that nothing escapes."""

from typing import NamedTuple

from ...machine.actions.arguments import Typing, begins_value, end_value, take_key
from ...machine.actions.calls import fails, finish_call, name_call, name_call_if_stopped
from ...machine.actions.nesting import closes, closes_or_strays, drop_stray_closer, opens
from ...machine.actions.prose import warns
from ...spelling import ARGUMENTS, VALUE, Spelling, Template, example, template
from ...states import CONTENT, Action, Edge, Level, Sink, State, go, on
from ...terminals import (
    BLANKS,
    END,
    NAME_CHARACTER,
    OFFERED,
    ONE_NEWLINE,
    SPACES,
    Capture,
    Marker,
    Terminal,
    as_terminal,
    blanks,
    capture,
    followed_by,
    one_of,
)
from .common import (
    AFTER_CALL,
    BEGIN,
    BROKEN_CALL,
    IN_WRAPPER,
    NO_CLOSER,
    NO_FRAMING,
    TOOL_ARGS,
    TOOL_NAME,
    WRAPPER_FIRST,
    CallSyntax,
    Framing,
    Pair,
    after_call,
    opened_again,
    without_wrapper,
)

TOOL_VALUE = "TOOL_VALUE"
VALUE_START = "VALUE_START"
TOOL_JSON = "TOOL_JSON"

_REPAIR = warns("missing_closer", "The value before this has no closing tag, so it ends here.")
_END_VALUE = (end_value, closes(Level.VALUE))
_NAME = capture("name", NAME_CHARACTER)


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
    value_open: Marker = ()
    on_own_lines: bool = False
    types: Types = Types()
    guess_types: bool = False
    nested_in: tuple[str, ...] = ()
    json: Pair | None = None

    def opener(self, line: str) -> Terminal:
        """All that stands before the value. The template writes `line` between two tags."""
        if not self.value_open:
            return as_terminal(self.open)
        value_open = Capture("opener", as_terminal(self.value_open))
        return *as_terminal(self.open), blanks(line), value_open


def _argument_states(
    tags: Arguments, call_end: Marker, after: list[Marker], interruptions: tuple[Edge, ...]
) -> tuple[State, ...]:
    """From a call's name to `AFTER_CALL`. One of `after` follows a call's true closer."""
    opener = tags.opener("")
    typing = Typing(tags.types.string, tags.types.known, tags.guess_types, tags.nested_in)
    start = VALUE_START if tags.on_own_lines else TOOL_VALUE
    begin: tuple[Action, ...] = (take_key, opens(Level.VALUE), begins_value(typing))
    # A closing tag may be part of the value, so it only counts where the call goes on from it.
    goes_on = followed_by((BLANKS, one_of(opener, call_end)), END)
    is_over = followed_by((BLANKS, one_of(*after)), END)
    last_newline = (ONE_NEWLINE,) if tags.on_own_lines else ()
    value = (
        on((*last_newline, *as_terminal(tags.close), goes_on), TOOL_ARGS, *_END_VALUE),
        on(("\n", *opener), start, _REPAIR, *_END_VALUE, *begin),
        on(
            (ONE_NEWLINE, *as_terminal(call_end), is_over),
            AFTER_CALL,
            _REPAIR,
            *_END_VALUE,
            finish_call,
        ),
    )
    arguments = (
        on(opener, start, *begin),
        on(call_end, AFTER_CALL, finish_call),
        on(followed_by("{"), TOOL_JSON),
        *([on(tags.json.open, TOOL_JSON), on(tags.json.close, TOOL_ARGS)] if tags.json else []),
        on(tags.close, BROKEN_CALL, fails(f"a value has no {example(opener)} before it")),
        *interruptions,
    )
    first_line = State(VALUE_START, Sink.NOTHING, (*value, on("\n", TOOL_VALUE)), (go(TOOL_VALUE),))
    return (
        State(TOOL_ARGS, Sink.STRAY, arguments, broken=BROKEN_CALL, closable=True),
        *([first_line] if tags.on_own_lines else []),
        State(TOOL_VALUE, Sink.RAW_VALUE, value),
        State(TOOL_JSON, Sink.ARGUMENTS, (), (go(TOOL_ARGS),), BROKEN_CALL),
    )


def _argument_spelling(tags: Arguments, line: str) -> Template:
    padding = "\n" * tags.on_own_lines
    return template(tags.opener(line), padding, VALUE, padding, tags.close, line)


def nested_tags(
    wrapper: Pair,
    call: Pair,
    arguments: Arguments,
    *,
    wrapper_per_call: bool = False,
    empty_call: Marker = (),
    framing: Framing = NO_FRAMING,
    line_breaks: bool = False,
    blank_line_if_empty: bool = False,
) -> CallSyntax:
    """Calls in a wrapper, which may be missing. A call's opener captures its `name`."""
    line = "\n" * line_breaks
    wrapper_opener, wrapper_closer = wrapper
    leave = (closes_or_strays(Level.WRAPPER), *framing.after)
    calls = [on(call.open, TOOL_ARGS, *BEGIN)]
    calls += [on(empty_call, AFTER_CALL, *BEGIN, finish_call)] if empty_call else []
    reopen = on(wrapper_opener, IN_WRAPPER, opens(Level.WRAPPER))
    between = (*calls, on(wrapper_closer, CONTENT, *leave))
    interruptions = (
        on(wrapper_closer, CONTENT, WRAPPER_FIRST, *leave),
        *(edge._replace(actions=(NO_CLOSER, *edge.actions)) for edge in (*calls, reopen)),
    )
    after: list[Marker] = [*wrapper, *(edge.terminal for edge in calls)]
    closers = wrapper_closer, call.close, arguments.close
    around = template(framing.lead, wrapper_opener, line), template(line, wrapper_closer)
    one_call = template(call.open, line, ARGUMENTS, call.close)
    return CallSyntax(
        edges=(
            *(
                edge._replace(terminal=(*framing.before, *edge.terminal))
                for edge in (reopen, *(without_wrapper(edge, wrapper) for edge in calls))
            ),
            *(framing.on(closer, CONTENT, drop_stray_closer) for closer in closers),
        ),
        states=(
            State(IN_WRAPPER, Sink.STRAY, (*between, opened_again(reopen))),
            *_argument_states(arguments, call.close, after, interruptions),
            State(BROKEN_CALL, Sink.STRAY, (on(call.close, AFTER_CALL), *between, reopen)),
            after_call(*framing.after),
        ),
        spelling=Spelling(
            (*around[0], *one_call, *around[1]) if wrapper_per_call else one_call,
            begin=() if wrapper_per_call else around[0],
            between=template(line),
            end=() if wrapper_per_call else around[1],
            argument=_argument_spelling(arguments, line),
            types=arguments.types.written,
            no_arguments="\n" * blank_line_if_empty,
        ),
        first_call=(one_of(*(edge.terminal for edge in calls)),),
        tokens=wrapper,
    )


def name_then_tags(
    call: Pair, arguments: Arguments, framing: Framing = NO_FRAMING, line_breaks: bool = False
) -> CallSyntax:
    """Calls with no wrapper, whose name follows their opener and has no closing marker."""
    opener, closer = call
    line = "\n" * line_breaks
    begin = on(opener, TOOL_NAME, *BEGIN)
    after_name = "{", as_terminal(arguments.open)[:1], closer
    name_over = followed_by((SPACES, one_of("\n", "\r", *after_name)))
    expects = f"the tool's name, and then {example(after_name[1])} or {example(closer)}"
    names = (
        on((_NAME, name_over), TOOL_ARGS, name_call),
        on((Capture("name", (OFFERED,)), followed_by(END)), TOOL_ARGS, name_call_if_stopped),
    )
    interruption = on(opener, TOOL_NAME, NO_CLOSER, *BEGIN)
    return CallSyntax(
        edges=(
            on((*framing.before, *as_terminal(opener)), TOOL_NAME, *BEGIN),
            *(framing.on(end, CONTENT, drop_stray_closer) for end in (closer, arguments.close)),
        ),
        states=(
            State(TOOL_NAME, Sink.BLANKS, names, broken=BROKEN_CALL, expects=expects),
            *_argument_states(arguments, closer, [opener], (interruption,)),
            State(BROKEN_CALL, Sink.STRAY, (on(closer, AFTER_CALL), begin)),
            State(AFTER_CALL, Sink.NOTHING, (), (go(CONTENT, *framing.after),)),
        ),
        spelling=Spelling(
            template(opener, _NAME, line, ARGUMENTS, closer),
            begin=template(framing.lead),
            between=template(line),
            argument=_argument_spelling(arguments, line),
            types=arguments.types.written,
        ),
        first_call=(_NAME, BLANKS, one_of(*after_name)),
        tokens=call,
    )
