"""Envelopes with no closer of their own, in an array or one by one. Each is finished at its `}`."""

from ...machine.actions.calls import fails, finish_call
from ...machine.actions.nesting import abandons, closes, closes_or_strays, drop_stray_closer, opens
from ...machine.actions.prose import give_back, hold, keep
from ...spelling import ARGUMENTS, ENVELOPE, Keys, Spelling, template
from ...states import CONTENT, Edge, Level, Sink, State, go, on
from ...terminals import BLANKS, END, Marker, Pattern, followed_by, one_of, optional
from .common import (
    AFTER_CALL,
    BEGIN,
    BROKEN_CALL,
    DOUBLED,
    IN_LIST,
    IN_WRAPPER,
    NO_CALL,
    NO_FRAMING,
    CallSyntax,
    Framing,
    Pair,
    after_call,
)
from .envelopes import FINISH_AT_BRACE, OBJECT_START, USUAL_KEYS, envelope, envelope_states
from .headers import Fence

TAGGED = "TAGGED"
START = "START"
_ONE_LINE = ("[", ", ", "]")
_ONE_A_LINE = ("[\n    ", ",\n    ", "\n]")
_LIST = on("[", IN_LIST, opens(Level.LIST))
_LIST_START = (optional("[", BLANKS), *OBJECT_START)
_BLANK = on(Pattern(r"[ \t\r\n]", "blank"), START, keep)


def _list_states(keys: Keys, *exits: Edge) -> tuple[State, ...]:
    """From inside an array to `AFTER_CALL`. The `exits` are markers that end it early."""
    exits = tuple(edge._replace(actions=(abandons(Level.LIST), *edge.actions)) for edge in exits)
    entries = (*exits, envelope(keys), on(",", IN_LIST), on("]", AFTER_CALL, closes(Level.LIST)))
    return (
        State(IN_LIST, Sink.STRAY, entries),
        *envelope_states(keys, FINISH_AT_BRACE),
        State(BROKEN_CALL, Sink.REST_OF_CALL, exits, (go(AFTER_CALL),)),
    )


def _tagged(*edges: Edge) -> State:
    return State(
        TAGGED, Sink.BLANKS, edges, (go(CONTENT, NO_CALL, closes(Level.TAG)),), strict=True
    )


def _after_unwrapped(framing: Framing) -> State:
    edges = go(IN_LIST, inside=Level.LIST), go(CONTENT, closes(Level.TAG), *framing.after)
    return State(AFTER_CALL, Sink.NOTHING, (), edges)


def _framed(framing: Framing, edge: Edge) -> Edge:
    """The edge from content, with the newlines before its marker."""
    return edge._replace(terminal=(*framing.before, *edge.terminal))


def _wrapped_spelling(wrapper: Pair, array: tuple[str, str, str], keys: Keys) -> Spelling:
    begin, end = map(template, wrapper)
    return Spelling((ENVELOPE,), begin, end=end, array=array, keys=keys)


def array_in_tags(
    wrapper: Pair,
    keys: Keys = USUAL_KEYS,
    framing: Framing = NO_FRAMING,
    line_breaks: bool = False,
    no_brackets: bool = False,
) -> CallSyntax:
    """An array between two markers, or its entries alone."""
    opener, closer = wrapper
    leave = on(closer, CONTENT, closes(Level.WRAPPER), *framing.after)
    commas = [on(",", IN_WRAPPER)] if no_brackets else []
    spelling = _wrapped_spelling(wrapper, _ONE_A_LINE if line_breaks else _ONE_LINE, keys)
    if no_brackets:
        line = "\n" * line_breaks
        begin, end = template(opener, line), template(line, closer)
        spelling = Spelling((ENVELOPE,), begin, template(line), end, keys=keys)
    return CallSyntax(
        edges=(
            _framed(framing, on(opener, IN_WRAPPER, opens(Level.WRAPPER))),
            framing.on(closer, CONTENT, drop_stray_closer),
        ),
        states=(
            State(IN_WRAPPER, Sink.STRAY, (leave, _LIST, envelope(keys), *commas)),
            *_list_states(keys, leave),
            after_call(lists=True),
        ),
        spelling=spelling._replace(begin=(*template(framing.lead), *spelling.begin)),
        first_call=_LIST_START,
        tokens=(opener, closer),
    )


def array_after_marker(
    markers: tuple[str, ...],
    ordinary_word: bool = False,
    keys: Keys = USUAL_KEYS,
    framing: Framing = NO_FRAMING,
) -> CallSyntax:
    """An array after a marker. One that is an ordinary word only counts before `[{`."""
    ahead = (followed_by((BLANKS, "[", BLANKS, "{")),) if ordinary_word else ()
    tag = on((one_of(*markers), *ahead), TAGGED, opens(Level.TAG))
    return CallSyntax(
        edges=(_framed(framing, tag),),
        states=(_tagged(_LIST), *_list_states(keys, tag), _after_unwrapped(framing)),
        spelling=Spelling(
            (ENVELOPE,), template(framing.lead, markers[0]), array=_ONE_LINE, keys=keys
        ),
        first_call=_LIST_START,
        tokens=() if ordinary_word else markers,
    )


def json_after_marker(
    marker: str,
    other_markers: tuple[Marker, ...] = (),
    no_space: bool = False,
    keys: Keys = USUAL_KEYS,
    framing: Framing = NO_FRAMING,
) -> CallSyntax:
    """A marker before each envelope."""
    tag = on(one_of(marker, *other_markers) if other_markers else marker, TAGGED, opens(Level.TAG))
    return CallSyntax(
        edges=(_framed(framing, tag),),
        states=(
            _tagged(envelope(keys)),
            *envelope_states(keys, FINISH_AT_BRACE),
            State(BROKEN_CALL, Sink.REST_OF_CALL, (tag,), (go(AFTER_CALL),)),
            State(AFTER_CALL, Sink.NOTHING, (), (go(CONTENT, closes(Level.TAG), *framing.after),)),
        ),
        spelling=Spelling(
            template(marker, "" if no_space else " ", ENVELOPE), template(framing.lead), keys=keys
        ),
        first_call=OBJECT_START,
        tokens=(marker, *other_markers),
    )


def array_or_header(
    marker: str,
    header: Marker,
    header_tokens: tuple[str, ...] = (),
    keys: Keys = USUAL_KEYS,
    framing: Framing = NO_FRAMING,
) -> CallSyntax:
    """After each marker: an array, one envelope, or a `header` and then the arguments alone."""
    tag = on(marker, TAGGED, opens(Level.TAG))
    nameless = on(one_of(*header_tokens), BROKEN_CALL, *BEGIN, fails("it names no tool"))
    return CallSyntax(
        edges=(_framed(framing, tag),),
        states=(
            _tagged(
                on(marker, TAGGED, DOUBLED, opens(Level.TAG)),
                *([nameless] if header_tokens else []),
                _LIST,
                envelope(keys),
                on(header, "HEADED_ARGS", BEGIN[0]),
            ),
            State("HEADED_ARGS", Sink.ARGUMENTS, (), (go(AFTER_CALL, finish_call),), BROKEN_CALL),
            *_list_states(keys, tag),
            _after_unwrapped(framing),
        ),
        spelling=Spelling(template(marker, header, ARGUMENTS), template(framing.lead)),
        first_call=(one_of(_LIST_START, header),),
        tokens=(marker, *header_tokens),
    )


def bare_json(
    marker: str = "",
    wrapper: Pair | None = None,
    keys: Keys = USUAL_KEYS,
    framing: Framing = NO_FRAMING,
) -> CallSyntax:
    """Envelopes joined by semicolons: at the output's start, after `marker` or in `wrapper`.

    With no marker, they may stand anywhere.
    """
    prose = (go(CONTENT, closes(Level.TAG)),)
    markers = [on(marker, TAGGED, opens(Level.TAG))] if marker else []
    markers += [on(wrapper.open, TAGGED, opens(Level.WRAPPER))] if wrapper else []
    doubled = [on(one_of(*(edge.terminal for edge in markers)), TAGGED, DOUBLED)] if markers else []
    markers += [on(wrapper.close, CONTENT, closes_or_strays(Level.WRAPPER))] if wrapper else []
    anywhere = [] if marker else [envelope(keys, hold)]
    joined = envelope(keys, hold, before=(BLANKS, optional(one_of(";", ",")), BLANKS))
    last = on((BLANKS, ";", followed_by(END)), CONTENT, closes(Level.TAG))
    tagged = State(TAGGED, Sink.NOTHING, (envelope(keys, hold, before=(BLANKS,)), *doubled), prose)
    leave = go(CONTENT, closes(Level.TAG), *framing.after)
    return CallSyntax(
        edges=tuple(_framed(framing, edge) for edge in (*markers, *anywhere)),
        states=(
            State(START, Sink.NOTHING, (_BLANK, envelope(keys, hold)), prose),
            *([tagged] if markers else []),
            *envelope_states(keys, FINISH_AT_BRACE),
            State(BROKEN_CALL, Sink.REST_OF_CALL, tuple(markers), (go(AFTER_CALL),)),
            State(AFTER_CALL, Sink.NOTHING, (joined, last), (leave,)),
        ),
        spelling=Spelling((ENVELOPE,), template(framing.lead, marker), ("; ",), keys=keys),
        first_call=OBJECT_START if markers else OBJECT_START[1:],
        tokens=(*filter(None, [marker]), *(wrapper or ())),
        start=START,
    )


def bare_array(
    wrapper: Pair | None = None,
    marker: str = "",
    fence: Fence | None = None,
    keys: Keys = USUAL_KEYS,
    framing: Framing = NO_FRAMING,
) -> CallSyntax:
    """An array at the start of the output, in a fence, after `marker`, or in the wrapper.

    With no wrapper, it may stand anywhere.
    """
    tagged = [on(marker, TAGGED, opens(Level.TAG))] if marker else []
    closers = [*(wrapper or ())[1:], *(fence or ())[:1]]
    exits = (
        [on(one_of(*closers), CONTENT, closes(Level.WRAPPER), *framing.after)] if closers else []
    )
    maybe_list = on("[", "MAYBE_LIST", hold, opens(Level.LIST))
    prose = (go(CONTENT, give_back),)
    edges = [maybe_list]
    spelling = Spelling((ENVELOPE,), array=_ONE_LINE, keys=keys)
    if wrapper:
        edges = [
            on(wrapper.open, IN_WRAPPER, opens(Level.WRAPPER)),
            on(wrapper.close, CONTENT, drop_stray_closer),
        ]
        spelling = _wrapped_spelling(wrapper, _ONE_LINE, keys)
    edges += tagged
    edges += [on(fence.opener, "MAYBE_FENCE", hold, opens(Level.WRAPPER))] if fence else []
    return CallSyntax(
        edges=tuple(_framed(framing, edge) for edge in edges),
        states=(
            State(START, Sink.NOTHING, (_BLANK, *tagged, maybe_list), (go(CONTENT),)),
            *([State("MAYBE_FENCE", Sink.BLANKS, (maybe_list,), prose)] if fence else []),
            State("MAYBE_LIST", Sink.BLANKS, (envelope(keys),), prose),
            *([_tagged(_LIST)] if marker else []),
            State(IN_WRAPPER, Sink.STRAY, (*exits, _LIST)),
            *_list_states(keys, *exits),
            after_call(*framing.after, lists=True),
        ),
        spelling=spelling._replace(begin=(*template(framing.lead), *spelling.begin)),
        first_call=_LIST_START,
        tokens=(*filter(None, [marker]), *(wrapper or ())),
        start=START,
    )
