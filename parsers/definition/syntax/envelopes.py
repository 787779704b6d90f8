"""A call written as a JSON object that holds its name and arguments."""

from typing import Any

from ...machine.actions.arguments import await_value
from ...machine.actions.calls import await_id, finish_call
from ...machine.actions.nesting import closes, drop_stray_closer, opens
from ...spelling import ENVELOPE, Keys, Spelling, template
from ...states import CONTENT, Action, Edge, Level, Sink, State, go, on
from ...terminals import BLANKS, MAX_NAME, Capture, Pattern, Piece, Terminal, one_of
from .common import (
    AFTER_CALL,
    BEGIN,
    BROKEN_CALL,
    CALL_END,
    IN_WRAPPER,
    NO_CALL,
    NO_CLOSER,
    NO_FRAMING,
    TOOL_ARGS,
    TOOL_NAME,
    CallSyntax,
    Framing,
    Pair,
    opened_again,
)

TOOL_FIELD = "TOOL_FIELD"
AFTER_FIELD = "AFTER_FIELD"

USUAL_KEYS = Keys()
FINISH_AT_BRACE = on("}", AFTER_CALL, finish_call)
OBJECT_START = ("{", BLANKS, '"')
_ANY_KEY = Pattern(rf'"(?:[^"\\\n]|\\.){{0,{MAX_NAME}}}"', '"…"')


def keys_of(*, name_is_key: bool = False, **keys: Any) -> Keys:
    return Keys(name=()) if name_is_key else Keys(**keys)


def envelope(keys: Keys, *first: Action, before: tuple[Piece, ...] = ()) -> Edge:
    """The edge for an envelope's `{`."""
    state = TOOL_FIELD if keys.name else TOOL_NAME
    actions = (*first, *BEGIN, *([await_id] if keys.id else []))
    return on((*before, Capture("opener", ("{",))), state, *actions)


def envelope_states(keys: Keys, closing: Edge, arguments: str = TOOL_ARGS) -> tuple[State, ...]:
    """From just inside the envelope's `{` to `closing`, the edge for its `}`."""
    if not keys.name:
        return (
            _literal(TOOL_NAME, Sink.NAME, "AFTER_NAME"),
            _expecting("AFTER_NAME", "a colon after the tool's name", on(":", arguments)),
            _literal(arguments, Sink.ARGUMENTS, AFTER_FIELD),
            _expecting(AFTER_FIELD, "the } that closes the call", closing),
        )
    fields = [(keys.name, TOOL_NAME, Sink.NAME), (keys.arguments, arguments, Sink.ARGUMENTS)]
    fields += [(keys.id, "TOOL_ID", Sink.ID)] if keys.id else []
    return (
        _expecting(
            TOOL_FIELD,
            f'a key and a colon, such as "{keys.name[0]}": or "{keys.arguments[0]}":',
            *(on(_key(*spellings), state) for spellings, state, _ in fields),
            on((*_key("type"), BLANKS, '"function"'), AFTER_FIELD),
            on((_ANY_KEY, BLANKS, ":"), "OTHER_FIELD", await_value),
        ),
        *(_literal(state, sink, AFTER_FIELD) for _, state, sink in fields),
        _literal("OTHER_FIELD", Sink.IGNORED, AFTER_FIELD),
        _expecting(
            AFTER_FIELD, "a comma, or the } that closes the call", on(",", TOOL_FIELD), closing
        ),
    )


def _key(*spellings: str) -> Terminal:
    return one_of(*(f'"{key}"' for key in spellings)), BLANKS, ":"


def _expecting(name: str, expects: str, *edges: Edge) -> State:
    return State(name, Sink.BLANKS, edges, broken=BROKEN_CALL, expects=expects)


def _literal(name: str, sink: Sink, then: str) -> State:
    return State(name, sink, (), (go(then),), BROKEN_CALL)


def json_in_tags(
    call: Pair, keys: Keys = USUAL_KEYS, framing: Framing = NO_FRAMING, line_breaks: bool = False
) -> CallSyntax:
    """One envelope between two markers. The closer finishes the call."""
    opener, closer = call
    line = "\n" * line_breaks
    leave = (closes(Level.WRAPPER), *framing.after)
    reopen = on(opener, IN_WRAPPER, opens(Level.WRAPPER))
    before_call = (envelope(keys), on(closer, CONTENT, NO_CALL, *leave), opened_again(reopen))
    call_end = (
        on(closer, CONTENT, finish_call, *leave),
        on(opener, IN_WRAPPER, NO_CLOSER, opens(Level.WRAPPER)),
    )
    return CallSyntax(
        edges=(
            framing.on(opener, IN_WRAPPER, opens(Level.WRAPPER)),
            framing.on(closer, CONTENT, drop_stray_closer),
        ),
        states=(
            State(IN_WRAPPER, Sink.STRAY, before_call),
            *envelope_states(keys, on("}", CALL_END, closes(Level.CALL))),
            State(CALL_END, Sink.STRAY, call_end, closable=True),
            State(BROKEN_CALL, Sink.REST_OF_CALL, (on(closer, CONTENT, *leave), reopen)),
        ),
        spelling=Spelling(
            template(opener, line, ENVELOPE, line, closer),
            begin=template(framing.lead),
            between=template(line),
            keys=keys,
        ),
        first_call=OBJECT_START,
        tokens=call,
    )
