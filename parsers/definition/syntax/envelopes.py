"""A call written as a JSON object that holds its name and arguments."""

from collections.abc import Sequence
from typing import Any

from ...machine.actions.arguments import await_value
from ...machine.actions.calls import await_id, finish_call, takes
from ...machine.actions.nesting import abandons, closes, drop_stray_closer, opens
from ...spelling import ENVELOPE, Keys, Spelling, template
from ...states import CONTENT, Action, Edge, Level, Sink, State, go, on
from ...terminals import (
    BLANKS,
    MAX_NAME,
    Capture,
    Pattern,
    Piece,
    Terminal,
    as_terminal,
    followed_by,
    one_of,
)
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
    without_wrapper,
)

TOOL_FIELD = "TOOL_FIELD"
AFTER_FIELD = "AFTER_FIELD"
_INNER = "INNER_"
_IN_TAGS = "IN_TAGS"

USUAL_KEYS = Keys()
FINISH_AT_BRACE = on("}", AFTER_CALL, finish_call)
OBJECT_START = ("{", BLANKS, '"')
_PLAIN = Capture("value", ('"', Pattern(rf'[^"\\\x00-\x1f]{{1,{MAX_NAME}}}'), '"'))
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
    if not keys.nested_under:
        return _field_states(keys, closing, arguments)
    inward = on((*_key(keys.nested_under), BLANKS, "{"), _INNER + TOOL_FIELD)
    return (
        *_field_states(keys, closing, arguments, first=(inward,)),
        *_field_states(keys, on("}", AFTER_FIELD), arguments, prefix=_INNER),
    )


def _field_states(
    keys: Keys, closing: Edge, arguments: str, first: tuple[Edge, ...] = (), prefix: str = ""
) -> tuple[State, ...]:
    """The states inside one object. Each of their names starts with `prefix`."""
    before, after, other = (prefix + name for name in (TOOL_FIELD, AFTER_FIELD, "OTHER_FIELD"))
    fields = [(keys.name, TOOL_NAME, Sink.NAME), (keys.arguments, arguments, Sink.ARGUMENTS)]
    fields += [(keys.id, "TOOL_ID", Sink.ID)] if keys.id else []
    whole = _whole_fields(keys, after, prefix + arguments)
    later = [edge._replace(terminal=(BLANKS, ",", *edge.terminal)) for edge in whole]
    return (
        _expecting(
            before,
            f'a key and a colon, such as "{keys.name[0]}": or "{keys.arguments[0]}":',
            *first,
            *(on(_key(*spellings), prefix + state) for spellings, state, _ in fields),
            on((*_key("type"), BLANKS, '"function"'), after),
            on((_ANY_KEY, BLANKS, ":"), other, await_value),
            shortcuts=whole,
        ),
        *(_literal(prefix + state, sink, after) for _, state, sink in fields),
        _literal(other, Sink.IGNORED, after),
        _expecting(
            after,
            "a comma, or the } that closes the call",
            on(",", before),
            closing,
            shortcuts=[closing, *later],
        ),
    )


def _whole_fields(keys: Keys, after: str, arguments: str) -> list[Edge]:
    """Shortcuts over a plain name or id with its key, and up to the arguments' brace."""
    spellings = [*keys.name, *keys.arguments, *(keys.id or ()), keys.nested_under]
    if len(set(spellings)) < len(spellings):  # Only the ordinary edges know which one wins.
        return []
    named = [(keys.name, Sink.NAME), *([(keys.id, Sink.ID)] if keys.id else [])]
    return [
        *(on((BLANKS, *_key(*key), BLANKS, _PLAIN), after, takes(sink)) for key, sink in named),
        on((BLANKS, *_key(*keys.arguments), BLANKS, followed_by("{")), arguments),
    ]


def _key(*spellings: str) -> Terminal:
    return one_of(*(f'"{key}"' for key in spellings)), BLANKS, ":"


def _expecting(name: str, expects: str, *edges: Edge, shortcuts: Sequence[Edge] = ()) -> State:
    return State(
        name, Sink.BLANKS, edges, broken=BROKEN_CALL, expects=expects, shortcuts=tuple(shortcuts)
    )


def _literal(name: str, sink: Sink, then: str) -> State:
    return State(name, sink, (), (go(then),), BROKEN_CALL)


def json_in_tags(
    call: Pair,
    keys: Keys = USUAL_KEYS,
    framing: Framing = NO_FRAMING,
    line_breaks: bool = False,
    wrapper: Pair | None = None,
    separator: str = "",
) -> CallSyntax:
    """One envelope between two markers. The closer finishes the call."""
    opener, closer = call
    line = "\n" * line_breaks
    # Inside a wrapper, a call's own markers are the next level down.
    level, inside = (Level.LIST, _IN_TAGS) if wrapper else (Level.WRAPPER, IN_WRAPPER)
    outside = AFTER_CALL if wrapper or separator else CONTENT
    leave = (closes(level), *framing.after)
    reopen = on(opener, inside, opens(level))
    again = reopen._replace(actions=(abandons(level), *reopen.actions))
    before_call = (envelope(keys), on(closer, outside, NO_CALL, *leave), again)
    call_end = (
        on(closer, outside, finish_call, *leave),
        on(opener, inside, NO_CLOSER, opens(level)),
    )
    entries = [framing.on(opener, inside, opens(level))]
    states = []
    if outside == AFTER_CALL:
        joined = [on((BLANKS, separator, BLANKS, *as_terminal(opener)), inside, opens(level))]
        onward = (*([go(IN_WRAPPER, inside=Level.WRAPPER)] if wrapper else []), go(CONTENT))
        states.append(State(AFTER_CALL, Sink.NOTHING, tuple(joined) if separator else (), onward))
    if wrapper:
        entries = [
            framing.on(wrapper.open, IN_WRAPPER, opens(Level.WRAPPER)),
            without_wrapper(entries[0], wrapper),
            framing.on(wrapper.close, CONTENT, drop_stray_closer),
        ]
        wrapper_end = on(wrapper.close, CONTENT, closes(Level.WRAPPER), *framing.after)
        states.append(State(IN_WRAPPER, Sink.STRAY, (reopen, wrapper_end)))
    return CallSyntax(
        edges=(*entries, framing.on(closer, CONTENT, drop_stray_closer)),
        states=(
            State(inside, Sink.STRAY, before_call),
            *envelope_states(keys, on("}", CALL_END, closes(Level.CALL))),
            State(CALL_END, Sink.STRAY, call_end, closable=True),
            State(BROKEN_CALL, Sink.REST_OF_CALL, (on(closer, outside, *leave), reopen)),
            *states,
        ),
        spelling=Spelling(
            template(opener, line, ENVELOPE, line, closer),
            begin=template(framing.lead, *((wrapper.open, line) if wrapper else ())),
            between=template(separator, line),
            end=template(line, wrapper.close) if wrapper else (),
            keys=keys,
        ),
        first_call=as_terminal(opener) if wrapper else OBJECT_START,
        tokens=(*call, *(wrapper or ())),
    )
