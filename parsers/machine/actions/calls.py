"""Actions that begin, name and end a call."""

from functools import cache

from ...events import Diagnostic
from ...readers.dialects import MalformedError
from ...readers.scalars import excerpt
from ...states import Action, Level, Sink
from ...terminals import Lexeme
from ..calls import Call
from ..context import Context
from ..literal_field import identify
from .nesting import abandons, closes


def begin_call(context: Context, lexeme: Lexeme) -> None:
    context.call = Call(lexeme.start, ["{"], set())
    if len(lexeme.captures) > ("opener" in lexeme.captures):
        name_call(context, lexeme)


def match_dotted_name(context: Context, lexeme: Lexeme) -> None:
    """A name that was not offered may be one that was, with a part added or left out at a dot."""
    name, offered = lexeme.captures.get("name"), context.calls.schemas
    if not name or not offered or name.text in offered or "." not in name.text:
        return
    head, _, tail = name.text.partition(".")
    has_siblings = any(tool.startswith(f"{head}.") for tool in offered)
    last = name.text.rpartition(".")[2]
    meant = [tool for tool in offered if tool.rpartition(".")[2] == last]
    if head in offered and (head == tail or not has_siblings):
        meant = [head]
    if len(meant) == 1:
        message = f"{excerpt(name.text)} was not offered, so it was read as {excerpt(meant[0])}."
        context.warn(name, "dotted_name", message)
        name.text = meant[0]


def forget_call(context: Context, _: Lexeme) -> None:
    """What began as one call, and has no name yet, is a list of them."""
    context.call = None


def await_id(context: Context, _: Lexeme) -> None:
    context.current_call.awaits_id = True


def name_call(context: Context, lexeme: Lexeme) -> None:
    call = context.current_call
    call.name = lexeme.captures.get("name", call.name)
    if "id" in lexeme.captures:
        call.id = lexeme.captures["id"].text
    counter = lexeme.captures.get("number") or lexeme.captures.get("index")
    if counter and not counter.text.isdecimal():
        message = (
            f"{excerpt(counter.text)} stands where the call's number belongs, and was dropped."
        )
        context.warn(counter, "stray_text", message)
    context.calls.commit(call)


@cache
def takes(sink: Sink) -> Action:
    """The call's name or id, from a JSON string that the terminal captured."""

    def take(context: Context, lexeme: Lexeme) -> None:
        call, value = context.current_call, lexeme.captures["value"]
        try:
            identify(context.calls, call, sink, value.text, value.start, value.end)
        except MalformedError:  # The fault lies in the value alone, as if a reader had found it.
            call.waiting_from, lexeme.start = value.start, value.end
            raise

    return take


def name_call_if_stopped(context: Context, lexeme: Lexeme) -> None:
    """A name that runs to the end is only known to be whole if the model stopped by itself."""
    if context.buffer.stopped:
        name_call(context, lexeme)


def finish_call(context: Context, lexeme: Lexeme) -> None:
    call = context.current_call
    if not call.name or context.tentative.start is not None:
        fail_call(context, lexeme, "it names no tool")
        return
    context.calls.finish(call, call.name, lexeme.start, lexeme.end)
    context.leave_call(call.start)


@cache
def fails(reason: str) -> Action:
    def fail(context: Context, lexeme: Lexeme) -> None:
        fail_call(context, lexeme, reason)

    return fail


def fail_call(context: Context, at: Lexeme, reason: str, kind: str = "malformed_call") -> None:
    if context.tentative.start is not None:
        raise MalformedError(reason)
    call = context.current_call
    start = min(context.unsent_from, at.start) if call.name else call.start
    end = min(max(at.end, start + 1), context.buffer.end)
    context.out.report(Diagnostic(kind, f"The call is malformed: {reason}.", start, end))
    abandon_call(context, at.start)


def end_message(context: Context, lexeme: Lexeme) -> None:
    """Nothing that a message opened outlives it."""
    if context.call:
        fail_call(context, lexeme, "its message ends before it does")
    for action in (abandons(Level.WRAPPER), closes(Level.TAG), closes(Level.BLOCK)):
        action(context, lexeme)


def abandon_call(context: Context, end: int) -> None:
    call = context.current_call
    context.out.mark(context.unsent_from, end, "dropped")
    context.calls.abandon(call, end)
    context.leave_call(call.start)
