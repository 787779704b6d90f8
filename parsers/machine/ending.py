"""What happens when the stream ends: held text is released, and nothing is completed."""

from ..readers.scalars import excerpt
from ..states import Level, Sink
from ..terminals import Lexeme, place
from .actions.calls import abandon_call, finish_call
from .actions.nesting import abandons
from .actions.prose import give_back
from .driver import Machine


def end_stream(machine: Machine, *, stopped: bool) -> None:
    buffer, context = machine.buffer, machine.context
    buffer.extend("", "")
    buffer.end_stream(stopped=stopped)
    machine.run()
    machine.report_dropped()
    end = buffer.end if machine.stopped_at is None else machine.stopped_at
    here = place(end, end)
    if context.tentative.start is not None:
        give_back(context, here)
        buffer.pos = len(buffer.text)
    if context.call and stopped and _lacks_only_its_closer(machine):
        _finish_without_closer(machine, here)
    elif context.call:
        _cut_off_call(machine, here)
    elif buffer.offset < end:
        context.out.mark(buffer.offset, end, "dropped")
        message = "The output ends inside a marker, which was dropped."
        context.warn(place(buffer.offset, end), "cut_off_marker", message)
    elif machine.state.sink is Sink.REASONING and Level.BLOCK not in context.stack and end:
        message = "The prompt opened the thinking block, and the output never closes it."
        context.warn(here, "unclosed", message)
    elif unclosed := [level for level in context.stack if level is not Level.TAG]:
        abandons(unclosed[0])(context, here)
    elif context.stack and not (context.calls.finished or context.out.diagnostics):
        context.warn(context.stack[Level.TAG], "empty_wrapper", "No call follows this marker.")
    context.content.abandon_citation()
    context.reasoning.abandon_citation()
    context.stack.clear()
    buffer.pos = len(buffer.text)


def _lacks_only_its_closer(machine: Machine) -> bool:
    """Text that is still unread must be the start of that closer, and of nothing else."""
    if not machine.state.row.closable or machine.buffer.offset == machine.buffer.end:
        return machine.state.row.closable
    lexer = machine.state.lexer
    awaited = lexer.edges_of(lexer.awaited(machine.buffer))
    edges = [edge for edge in awaited if edge not in lexer.ends_of_turn]
    return bool(edges) and all(finish_call in edge.actions for edge in edges)


def _finish_without_closer(machine: Machine, here: Lexeme) -> None:
    context = machine.context
    is_usual = machine.state.row.closed_by_stop and machine.buffer.offset >= here.end
    context.out.mark(machine.buffer.offset, here.end, "marker")
    if context.current_call.name and not is_usual:
        message = "The call's closer is missing. The model stopped by itself, so the call counts."
        context.warn(place(context.current_call.start, here.end), "missing_closer", message)
    finish_call(context, here)


def _cut_off_call(machine: Machine, here: Lexeme) -> None:
    context = machine.context
    name = context.current_call.name
    what = f"the call to {excerpt(name.text)}" if name else "a call, before its name"
    message = f"The output ends inside {what}, so it is not finished."
    context.warn(place(context.current_call.start, here.end), "cut_off_call", message)
    abandon_call(context, here.end)
