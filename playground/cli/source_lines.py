"""The part of `chunkscope trace` that shows the engine's own source."""

from collections.abc import Iterator

from playground.exports.excerpts import LEGEND, excerpts, title_of
from playground.model.errors import InputError
from playground.model.source import suspects
from playground.model.trace import Ran, Trace


def source_lines(trace: Trace, asked: int | str | None) -> list[str]:
    """For the step that was asked for, or else briefly for the first wrong one."""
    if asked is not None:
        return list(_lines(trace, *_find(trace, asked), brief=False, most=0))
    found = suspects(trace)
    lines = [
        line
        for step, ran in found
        for line in _lines(trace, step, ran, brief=True, most=3 - len(found))
    ]
    return [*lines, "--step N shows all that ran for any step."] if lines else []


def _lines(trace: Trace, step: int | None, ran: Ran, *, brief: bool, most: int) -> Iterator[str]:
    yield ""
    yield f"The source at {title_of(trace, step)} ({LEGEND}):"
    for line in excerpts(trace, ran, brief=brief, most=most):
        yield f"  {line}"
    for log in ran.get("logs", ()) if step is None else ():
        yield f"  {log['level']} at {log['file']}:{log['line']}: {log['message']}"


def _find(trace: Trace, asked: int | str) -> tuple[int | None, Ran]:
    steps = trace["steps"]
    if "code" not in trace:
        raise InputError("This run has no lines of source. Only a real Python engine's has them.")
    if isinstance(asked, int) and asked > len(steps):
        raise InputError(f"There is no step {asked}: the last is {len(steps)}.")
    step = asked - 1 if isinstance(asked, int) else None
    ran = trace["code"].get("whole") if step is None else steps[step]
    if not ran or "lines" not in ran:
        why = (
            "A run that hangs has them only where it was stuck."
            if "failure" in trace and trace["failure"]["kind"] == "timeout"
            else "If it is a saved trace, name its engine with --engine to run it again."
        )
        raise InputError(f"This run has no lines for {title_of(trace, step)}. {why}")
    return step, ran
