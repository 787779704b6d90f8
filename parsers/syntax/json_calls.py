"""Envelopes with no closer of their own, in an array or one by one. Each is finished at its `}`."""

from ..machine.actions.calls import fails, finish_call
from ..machine.actions.nesting import abandons, closes, drop_stray_closer, opens
from ..machine.actions.prose import give_back, hold, keep
from ..spelling import ARGUMENTS, ENVELOPE, Keys, Spelling, template
from ..states import CONTENT, Edge, Level, Sink, State, go, on
from ..terminals import BLANKS, END, Marker, Pattern, followed_by, one_of, optional
from .common import AFTER_CALL, BEGIN, BROKEN_CALL, IN_LIST, IN_WRAPPER, NO_CALL, after_call
from .envelopes import FINISH_AT_BRACE, USUAL_KEYS, envelope, envelope_states
from .turn import CallSyntax

TAGGED = "TAGGED"
START = "START"
ONE_LINE = ("[", ", ", "]")
_LIST = on("[", IN_LIST, opens(Level.LIST))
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


_AFTER_UNWRAPPED = State(
    AFTER_CALL, Sink.NOTHING, (), (go(IN_LIST, inside=Level.LIST), go(CONTENT, closes(Level.TAG)))
)


def wrapped_array(
    opener: str, closer: str, keys: Keys, array: tuple[str, str, str] = ONE_LINE
) -> CallSyntax:
    """An array between two markers."""
    leave = on(closer, CONTENT, closes(Level.WRAPPER))
    return CallSyntax(
        edges=(
            on(opener, IN_WRAPPER, opens(Level.WRAPPER)),
            on(closer, CONTENT, drop_stray_closer),
        ),
        states=(
            State(IN_WRAPPER, Sink.STRAY, (leave, _LIST, envelope(keys))),
            *_list_states(keys, leave),
            after_call(lists=True),
        ),
        spelling=Spelling((ENVELOPE,), (opener,), end=(closer,), array=array, keys=keys),
        tokens=(opener, closer),
    )


def tagged_array(*tags: str, in_words: bool = False) -> CallSyntax:
    """An array after a marker. One that is an ordinary word only counts before `[{`."""
    ahead = (followed_by((BLANKS, "[", BLANKS, "{")),) if in_words else ()
    tag = on((one_of(*tags), *ahead), TAGGED, opens(Level.TAG))
    return CallSyntax(
        edges=(tag,),
        states=(_tagged(_LIST), *_list_states(USUAL_KEYS, tag), _AFTER_UNWRAPPED),
        spelling=Spelling((ENVELOPE,), tags[:1], array=ONE_LINE, keys=USUAL_KEYS),
        tokens=() if in_words else tags,
    )


def tagged_objects(marker: str) -> CallSyntax:
    """A marker before each envelope."""
    tag = on(marker, TAGGED, opens(Level.TAG))
    return CallSyntax(
        edges=(tag,),
        states=(
            _tagged(envelope(USUAL_KEYS)),
            *envelope_states(USUAL_KEYS, FINISH_AT_BRACE),
            State(BROKEN_CALL, Sink.REST_OF_CALL, (tag,), (go(AFTER_CALL),)),
            State(AFTER_CALL, Sink.NOTHING, (), (go(CONTENT, closes(Level.TAG)),)),
        ),
        spelling=Spelling((marker, " ", ENVELOPE), keys=USUAL_KEYS),
        tokens=(marker,),
    )


def array_or_header(marker: str, keys: Keys, header: Marker, tokens: tuple[str, ...]) -> CallSyntax:
    """After each marker: an array, one envelope, or a `header` and then the arguments alone."""
    tag = on(marker, TAGGED, opens(Level.TAG))
    nameless = on(one_of(*tokens), BROKEN_CALL, *BEGIN, fails("it names no tool"))
    return CallSyntax(
        edges=(tag,),
        states=(
            _tagged(tag, nameless, _LIST, envelope(keys), on(header, "HEADED_ARGS", BEGIN[0])),
            State("HEADED_ARGS", Sink.ARGUMENTS, (), (go(AFTER_CALL, finish_call),), BROKEN_CALL),
            *_list_states(keys, tag),
            _AFTER_UNWRAPPED,
        ),
        spelling=Spelling(template(marker, header, ARGUMENTS)),
        tokens=(marker, *tokens),
    )


def bare_objects(tag: str, keys: Keys) -> CallSyntax:
    """Envelopes joined by semicolons, at the start of the output or after `tag`."""
    prose = (go(CONTENT, closes(Level.TAG)),)
    tagged = on(tag, TAGGED, opens(Level.TAG))
    joined = envelope(keys, hold, before=(BLANKS, optional(one_of(";", ",")), BLANKS))
    last = on((BLANKS, ";", followed_by(END)), CONTENT, closes(Level.TAG))
    return CallSyntax(
        edges=(tagged,),
        states=(
            State(START, Sink.NOTHING, (_BLANK, envelope(keys, hold)), prose),
            State(TAGGED, Sink.NOTHING, (envelope(keys, hold, before=(BLANKS,)),), prose),
            *envelope_states(keys, FINISH_AT_BRACE),
            State(BROKEN_CALL, Sink.REST_OF_CALL, (tagged,), (go(AFTER_CALL),)),
            State(AFTER_CALL, Sink.NOTHING, (joined, last), prose),
        ),
        spelling=Spelling((ENVELOPE,), (tag,), ("; ",), keys=keys),
        tokens=(tag,),
        start=START,
    )


def array_in_any_dress(tag: str, opener: str, closer: str, fence: str) -> CallSyntax:
    """An array at the start of the output, in a fence, after `tag`, or between two markers."""
    tagged = on(tag, TAGGED, opens(Level.TAG))
    leave = on(one_of(closer, fence), CONTENT, closes(Level.WRAPPER))
    maybe_list = on("[", "MAYBE_LIST", hold, opens(Level.LIST))
    prose = (go(CONTENT, give_back),)
    return CallSyntax(
        edges=(
            on(opener, IN_WRAPPER, opens(Level.WRAPPER)),
            on(closer, CONTENT, drop_stray_closer),
            tagged,
            on((fence, optional("json")), "MAYBE_FENCE", hold, opens(Level.WRAPPER)),
        ),
        states=(
            State(START, Sink.NOTHING, (_BLANK, tagged, maybe_list), (go(CONTENT),)),
            State("MAYBE_FENCE", Sink.BLANKS, (maybe_list,), prose),
            State("MAYBE_LIST", Sink.BLANKS, (envelope(USUAL_KEYS),), prose),
            _tagged(_LIST),
            State(IN_WRAPPER, Sink.STRAY, (leave, _LIST)),
            *_list_states(USUAL_KEYS, leave),
            after_call(lists=True),
        ),
        spelling=Spelling((ENVELOPE,), (opener,), end=(closer,), array=ONE_LINE, keys=USUAL_KEYS),
        tokens=(tag, opener, closer),
        start=START,
    )
