"""What happens when the stream ends: held text is released, and nothing is completed."""

from ..definition import FINISH_CALL, Level, Sink
from ..readers.scalars import excerpt
from .driver import Machine
from .lexer import Hit


def end_stream(machine: Machine, *, stopped: bool) -> None:
    tape, turn = machine.tape, machine.turn
    tape.extend("", "")
    tape.final, tape.stopped = True, stopped
    machine.run()
    machine.report_dropped()
    end = tape.end if machine.stopped_at is None else machine.stopped_at
    here = Hit("", end, end, {})
    if turn.tentative_from is not None:
        turn.give_back(here)
        tape.pos = len(tape.text)
    if turn.call and stopped and _lacks_only_its_closer(machine):
        _finish_call(machine, here)
    elif turn.call:
        _cut_off_call(machine, here)
    elif tape.offset < end:
        turn.out.mark(tape.offset, end, "dropped")
        message = "The output ends inside a marker, which was dropped."
        turn.warn(Hit("", tape.offset, end, {}), "cut_off_marker", message)
    elif machine.node.sink is Sink.REASONING and Level.BLOCK not in turn.stack and end:
        message = "The prompt opened the thinking block, and the output never closes it."
        turn.warn(here, "unclosed", message)
    elif unclosed := [level for level in turn.stack if level is not Level.TAG]:
        turn.abandon(here, unclosed[0])
    turn.content.abandon_citation()
    turn.reasoning.abandon_citation()
    turn.stack.clear()
    tape.pos = len(tape.text)


def _lacks_only_its_closer(machine: Machine) -> bool:
    """Text that is still unread must be the start of that closer, and of nothing else."""
    if not machine.node.state.closable or machine.tape.offset == machine.tape.end:
        return machine.node.state.closable
    lexer = machine.node.lexer
    awaited = lexer.edges_of(lexer.awaited(machine.tape))
    edges = [edge for edge in awaited if edge not in lexer.ends_of_turn]
    return bool(edges) and all(FINISH_CALL in edge.actions for edge in edges)


def _finish_call(machine: Machine, here: Hit) -> None:
    turn = machine.turn
    turn.out.mark(machine.tape.offset, here.end, "marker")
    if turn.current.name:
        message = "The call's closer is missing. The model stopped by itself, so the call counts."
        turn.warn(Hit("", turn.current.start, here.end, {}), "missing_closer", message)
    turn.finish_call(here)


def _cut_off_call(machine: Machine, here: Hit) -> None:
    turn = machine.turn
    name = turn.current.name
    what = f"the call to {excerpt(name.text)}" if name else "a call, before its name"
    message = f"The output ends inside {what}, so it is not finished."
    turn.warn(Hit("", turn.current.start, here.end, {}), "cut_off_call", message)
    turn.abandon_call(here.end)
