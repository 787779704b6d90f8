"""Calls written as Python, with keyword arguments. Unmarked ones commit late."""

from dataclasses import replace

from ...machine.actions.arguments import await_value, open_arguments, take_key
from ...machine.actions.calls import finish_call
from ...machine.actions.nesting import abandons, closes, closes_or_strays, drop_stray_closer, opens
from ...machine.actions.prose import discard, give_back, hold, keep
from ...readers.dialects import PYTHON, Dialect
from ...spelling import ARGUMENTS, Slot, Spelling, template
from ...states import CONTENT, Edge, Level, Sink, State, go, on
from ...terminals import (
    BLANKS,
    END,
    MAX_NAME,
    OFFERED,
    SPACES,
    Capture,
    Marker,
    Pattern,
    Piece,
    Terminal,
    capture,
    followed_by,
    one_of,
    optional,
)
from .common import (
    AFTER_CALL,
    BEGIN,
    BROKEN_CALL,
    DOUBLED,
    IN_LIST,
    IN_WRAPPER,
    NO_FRAMING,
    TOOL_ARGS,
    CallSyntax,
    Framing,
    Pair,
    opened_again,
)
from .envelopes import FINISH_AT_BRACE, USUAL_KEYS, envelope, envelope_states

# Wider than Python's identifiers: `get-tide`, `3d_view` and `from` are legal in a tool definition.
_NAME = Pattern(rf"\w[\w.-]{{0,{MAX_NAME}}}", "NAME")
_KEYWORD = on((capture("key", r"[\w$@.-]"), BLANKS, "="), TOOL_ARGS, take_key)
_LINE_BLANK = Pattern(r"[ \t\r]", "blank")
_WRITTEN = (Slot("name"), "(", ARGUMENTS, ")")
_JOINER = (SPACES, one_of(";", ",", "\n", "\r"), BLANKS)


def _header(name: Piece, *before: Piece) -> Terminal:
    # A bare name at the end of a paragraph must not swallow the blank line after it.
    gap = SPACES if name is OFFERED else BLANKS
    return *before, Capture("name", (name,)), gap, Capture("opener", ("(",))


def _call(name: Piece, *before: Piece) -> Edge:
    return on(_header(name, *before), "MAYBE_CALL", hold, *BEGIN)


def _list(*before: Piece) -> Edge:
    return on((*before, "["), "MAYBE_LIST", hold, opens(Level.LIST))


def _argument_states(dialect: Dialect, *exits: Edge) -> tuple[State, ...]:
    """From a committed call's `(` to `AFTER_CALL`."""
    finish = on(")", AFTER_CALL, finish_call)
    comma = on(",", "TOOL_KEY", await_value)
    next_keyword = _KEYWORD._replace(terminal=(",", BLANKS, *_KEYWORD.terminal))
    return (
        State(
            "TOOL_KEY",
            Sink.BLANKS,
            (_KEYWORD, finish),
            broken=BROKEN_CALL,
            expects="a keyword and =, or the ) that closes the call",
        ),
        State(TOOL_ARGS, Sink.VALUE, (), (go("AFTER_VALUE"),), BROKEN_CALL, dialect=dialect),
        State(
            "AFTER_VALUE",
            Sink.BLANKS,
            (comma, finish),
            broken=BROKEN_CALL,
            closable=True,
            shortcuts=(next_keyword,),
            expects="a comma, or the ) that closes the call",
        ),
        State(BROKEN_CALL, Sink.REST_OF_CALL, exits, (go(AFTER_CALL),)),
    )


def _maybe_call(*closers: Marker) -> State:
    call_over = followed_by((SPACES, one_of(",", ";", "]", "\n", "\r", *closers, END)))
    no_arguments = on((")", call_over), AFTER_CALL, open_arguments, finish_call)
    prose = go(CONTENT, give_back, abandons(Level.LIST))
    return State("MAYBE_CALL", Sink.BLANKS, (_KEYWORD, no_arguments), (prose,))


def python_arguments(written_as: str = "python", unescaped: bool = False) -> Dialect:
    return replace(PYTHON, written_as=written_as, loose=unescaped)


def python_in_prose(wrapper: Pair | None = None, marker: str = "") -> CallSyntax:
    """A list of calls anywhere, or bare calls after a marker or at the start of a paragraph."""
    openers = [on(wrapper.open, "TAGGED", opens(Level.WRAPPER))] if wrapper else []
    exits = [on(wrapper.close, CONTENT, closes_or_strays(Level.WRAPPER))] if wrapper else []
    markers = [on(marker, "TAGGED", opens(Level.TAG))] if marker else []
    prose = (go(CONTENT, closes(Level.TAG)),)
    paragraph = on("\n", "PARAGRAPH", keep)
    semicolon = on((SPACES, ";"), CONTENT, closes(Level.TAG))
    tags = [edge.terminal for edge in (*openers, *markers)]
    after_tag = (_list(BLANKS), _call(_NAME, BLANKS), on(one_of(*tags), "TAGGED", DOUBLED))
    in_list = (
        on(one_of(",", ";"), IN_LIST),
        on("]", CONTENT, closes(Level.LIST), closes(Level.TAG)),
        _call(_NAME),
    )
    after_call = (
        go(IN_LIST, inside=Level.LIST),
        go("AFTER_TAGGED", inside=Level.TAG),
        go("AFTER_TAGGED", inside=Level.WRAPPER),
        go("AFTER_BARE"),
    )
    return CallSyntax(
        edges=(
            _list(),
            *openers,
            *exits,
            *markers,
            on("\n", "NEW_LINE", keep),
        ),
        states=(
            State("NEW_LINE", Sink.NOTHING, (paragraph, on(_LINE_BLANK, "NEW_LINE", keep)), prose),
            State(
                "PARAGRAPH",
                Sink.NOTHING,
                (paragraph, on(_LINE_BLANK, "PARAGRAPH", keep), _call(OFFERED)),
                prose,
            ),
            *([State("TAGGED", Sink.NOTHING, after_tag, prose)] if tags else []),
            State("MAYBE_LIST", Sink.BLANKS, (_call(_NAME),), (go(CONTENT, give_back),)),
            _maybe_call(*(wrapper or ())[1:]),
            *_argument_states(PYTHON, *exits),
            State(AFTER_CALL, Sink.NOTHING, (), after_call),
            State(
                IN_LIST,
                Sink.BLANKS,
                in_list,
                (go(CONTENT, abandons(Level.LIST), closes(Level.TAG)),),
            ),
            State("AFTER_TAGGED", Sink.NOTHING, (_call(_NAME, *_JOINER), semicolon), prose),
            State("AFTER_BARE", Sink.NOTHING, (_call(OFFERED, *_JOINER), semicolon), prose),
        ),
        spelling=Spelling(_WRITTEN, ("[",), (", ",), ("]",), dialect=PYTHON),
        first_call=_header(_NAME),
        tokens=(*(wrapper or ()), *filter(None, [marker])),
        start="PARAGRAPH",
    )


def python_in_tags(
    wrapper: Pair, in_list: bool = False, arguments: Dialect = PYTHON, framing: Framing = NO_FRAMING
) -> CallSyntax:
    """Calls between two markers, as a list or one a line. The list may hold JSON envelopes."""
    opener, closer = wrapper
    leave = on(closer, "AFTER_WRAPPER", abandons(Level.LIST), closes(Level.WRAPPER))
    reopen = on(opener, IN_WRAPPER, opens(Level.WRAPPER))
    separator = on(one_of(",", ";"), IN_WRAPPER)
    between = (
        leave,
        opened_again(reopen),
        on(_header(_NAME), "TOOL_KEY", *BEGIN),
        envelope(USUAL_KEYS),
        separator,
        on("[", IN_WRAPPER, opens(Level.LIST)),
        on("]", IN_WRAPPER, closes_or_strays(Level.LIST)),
    )
    # Some models write their calls again after the closer, and then a second closer.
    echo = on(followed_by(_header(_NAME, BLANKS, optional("["), BLANKS)), "ECHO", hold)
    after_echo = (on(closer, "AFTER_WRAPPER", discard), on(followed_by(opener), CONTENT, give_back))
    return CallSyntax(
        edges=(
            framing.on(opener, IN_WRAPPER, opens(Level.WRAPPER)),
            framing.on(closer, CONTENT, drop_stray_closer),
        ),
        states=(
            State(IN_WRAPPER, Sink.BLANKS, between, (go("STRAY_LINE"),), strict=True),
            State("STRAY_LINE", Sink.STRAY, (leave, reopen, separator, on("\n", IN_WRAPPER))),
            *_argument_states(arguments, leave),
            *envelope_states(USUAL_KEYS, FINISH_AT_BRACE, "JSON_ARGS"),
            State(AFTER_CALL, Sink.NOTHING, (), (go(IN_WRAPPER),)),
            State("AFTER_WRAPPER", Sink.NOTHING, (echo,), (go(CONTENT, *framing.after),)),
            State("ECHO", Sink.STRAY, after_echo),
        ),
        spelling=Spelling(
            _WRITTEN,
            begin=template(framing.lead, opener, "[" * in_list),
            between=(", " if in_list else "\n",),
            end=template("]" * in_list, closer),
            dialect=arguments,
        ),
        first_call=_header(_NAME, optional("[", BLANKS)),
        tokens=(opener, closer),
    )
