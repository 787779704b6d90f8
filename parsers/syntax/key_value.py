"""Calls written as nested tags, with raw values that nothing escapes."""

from typing import NamedTuple

from ..machine.actions.arguments import Typing, begins_value, end_value, take_key
from ..machine.actions.calls import fails, finish_call, name_call, name_call_if_stopped
from ..machine.actions.nesting import closes, closes_or_strays, drop_stray_closer, opens
from ..machine.actions.prose import warns
from ..spelling import ARGUMENTS, VALUE, Spelling, Template, template
from ..states import CONTENT, Action, Edge, Level, Sink, State, go, on
from ..terminals import (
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
    TOOL_ARGS,
    TOOL_NAME,
    WRAPPER_FIRST,
    after_call,
)
from .turn import CallSyntax, Framing

TOOL_VALUE = "TOOL_VALUE"
VALUE_START = "VALUE_START"
TOOL_JSON = "TOOL_JSON"

_REPAIR = warns("missing_closer", "The value before this has no closing tag, so it ends here.")
_END_VALUE = (end_value, closes(Level.VALUE))
_NAME = capture("name", NAME_CHARACTER)


class Values(NamedTuple):
    """The tags around an argument. `opener` captures the `key`, and perhaps a `type`."""

    opener: Terminal
    closer: Marker
    # The template puts a value on lines of its own, so one newline at each end is framing.
    own_lines: bool = False
    typing: Typing = Typing()
    # The `type` that the template writes for each JSON type.
    types: tuple[tuple[str, str], ...] = ()
    # Tags that may hold all the arguments as one JSON object.
    json: tuple[Marker, Marker] | None = None


def _argument_states(
    values: Values, call_end: Marker, after: list[Marker], interruptions: tuple[Edge, ...]
) -> tuple[State, ...]:
    """From a call's name to `AFTER_CALL`. One of `after` follows a call's true closer."""
    start = VALUE_START if values.own_lines else TOOL_VALUE
    begin: tuple[Action, ...] = (take_key, opens(Level.VALUE), begins_value(values.typing))
    # A closing tag may be part of the value, so it only counts where the call goes on from it.
    goes_on = followed_by((BLANKS, one_of(values.opener, call_end)), END)
    is_over = followed_by((BLANKS, one_of(*after)), END)
    last_newline = (ONE_NEWLINE,) if values.own_lines else ()
    value = (
        on((*last_newline, *as_terminal(values.closer), goes_on), TOOL_ARGS, *_END_VALUE),
        on(("\n", *values.opener), start, _REPAIR, *_END_VALUE, *begin),
        on(
            (ONE_NEWLINE, *as_terminal(call_end), is_over),
            AFTER_CALL,
            _REPAIR,
            *_END_VALUE,
            finish_call,
        ),
    )
    arguments = (
        on(values.opener, start, *begin),
        on(call_end, AFTER_CALL, finish_call),
        on(followed_by("{"), TOOL_JSON),
        *([on(values.json[0], TOOL_JSON), on(values.json[1], TOOL_ARGS)] if values.json else []),
        on(values.closer, BROKEN_CALL, fails("a value has no opening tag")),
        *interruptions,
    )
    first_line = State(VALUE_START, Sink.NOTHING, (*value, on("\n", TOOL_VALUE)), (go(TOOL_VALUE),))
    return (
        State(TOOL_ARGS, Sink.STRAY, arguments, broken=BROKEN_CALL, closable=True),
        *([first_line] if values.own_lines else []),
        State(TOOL_VALUE, Sink.RAW_VALUE, value),
        State(TOOL_JSON, Sink.ARGUMENTS, (), (go(TOOL_ARGS),), BROKEN_CALL),
    )


def _argument_spelling(values: Values, line: str) -> Template:
    padding = "\n" * values.own_lines
    return template(values.opener, padding, VALUE, padding, values.closer, line)


def tagged_calls(
    wrapper: tuple[Marker, Marker],
    call: tuple[Terminal, Marker],
    values: Values,
    framing: Framing,
    *,
    wrapper_per_call: bool = False,
    empty_call: Terminal | None = None,
    line: str = "\n",
    lead: str = "",
    no_arguments: str = "",
) -> CallSyntax:
    """Calls in a wrapper, which may be missing. A call's opener captures its `name`.

    `empty_call` is a whole call in one tag. The template writes `lead` before the wrapper and
    `line` after each tag.
    """
    wrapper_opener, wrapper_closer = wrapper
    leave = (closes_or_strays(Level.WRAPPER), *framing.after)
    calls = [on(call[0], TOOL_ARGS, *BEGIN)]
    calls += [on(empty_call, AFTER_CALL, *BEGIN, finish_call)] if empty_call else []
    reopen = on(wrapper_opener, IN_WRAPPER, opens(Level.WRAPPER))
    between = (*calls, on(wrapper_closer, CONTENT, *leave), reopen)
    interruptions = (
        on(wrapper_closer, CONTENT, WRAPPER_FIRST, *leave),
        *(edge._replace(actions=(NO_CLOSER, *edge.actions)) for edge in (*calls, reopen)),
    )
    after: list[Marker] = [*wrapper, *(edge.terminal for edge in calls)]
    closers = wrapper_closer, call[1], values.closer
    around = template(lead, wrapper_opener, line), template(line, wrapper_closer)
    one_call = template(call[0], line, ARGUMENTS, call[1])
    return CallSyntax(
        edges=(
            *(
                edge._replace(terminal=(*framing.before, *edge.terminal))
                for edge in (reopen, *calls)
            ),
            *(framing.on(closer, CONTENT, drop_stray_closer) for closer in closers),
        ),
        states=(
            State(IN_WRAPPER, Sink.STRAY, between),
            *_argument_states(values, call[1], after, interruptions),
            State(BROKEN_CALL, Sink.STRAY, (on(call[1], AFTER_CALL), *between)),
            after_call(*framing.after),
        ),
        spelling=Spelling(
            (*around[0], *one_call, *around[1]) if wrapper_per_call else one_call,
            begin=() if wrapper_per_call else around[0],
            between=template(line),
            end=() if wrapper_per_call else around[1],
            argument=_argument_spelling(values, line),
            types=values.types,
            no_arguments=no_arguments,
        ),
        tokens=wrapper,
    )


def named_calls(
    opener: str, closer: str, values: Values, framing: Framing, line: str
) -> CallSyntax:
    """Calls with no wrapper, whose name follows `opener` and has no closing marker."""
    begin = on(opener, TOOL_NAME, *BEGIN)
    name_over = followed_by((SPACES, one_of("\n", "\r", "{", values.opener[:1], closer)))
    names = (
        on((_NAME, name_over), TOOL_ARGS, name_call),
        on((Capture("name", (OFFERED,)), followed_by(END)), TOOL_ARGS, name_call_if_stopped),
    )
    interruption = on(opener, TOOL_NAME, NO_CLOSER, *BEGIN)
    return CallSyntax(
        edges=(
            on((*framing.before, opener), TOOL_NAME, *BEGIN),
            *(framing.on(end, CONTENT, drop_stray_closer) for end in (closer, values.closer)),
        ),
        states=(
            State(TOOL_NAME, Sink.BLANKS, names, broken=BROKEN_CALL),
            *_argument_states(values, closer, [opener], (interruption,)),
            State(BROKEN_CALL, Sink.STRAY, (on(closer, AFTER_CALL), begin)),
            State(AFTER_CALL, Sink.NOTHING, (), (go(CONTENT, *framing.after),)),
        ),
        spelling=Spelling(
            template(opener, _NAME, line, ARGUMENTS, closer),
            between=template(line),
            argument=_argument_spelling(values, line),
        ),
        tokens=(opener, closer),
    )
