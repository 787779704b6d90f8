"""The part of `chunkscope trace` that shows the engine's own source."""

from collections.abc import Iterator

from playground.exports.excerpts import LEGEND, excerpts, title_of
from playground.model.errors import InputError
from playground.model.source import maybe_suspect
from playground.model.trace import Ran, Trace


def source_lines(trace: Trace, asked: int | str | None) -> list[str]:
    """For the step that was asked for, or else briefly for the first wrong one."""
    found = maybe_suspect(trace) if asked is None else _find(trace, asked)
    return list(_lines(trace, *found, brief=asked is None)) if found else []


def _lines(trace: Trace, step: int | None, ran: Ran, *, brief: bool) -> Iterator[str]:
    yield ""
    yield f"The source at {title_of(step)} ({LEGEND}):"
    for line in excerpts(trace, ran, brief=brief):
        yield f"  {line}"
    for log in ran.get("logs", ()) if step is None else ():
        yield f"  {log['level']} at {log['file']}:{log['line']}: {log['message']}"
    if brief:
        yield f"  --step {'whole' if step is None else step + 1} shows more, and takes any step."


def _find(trace: Trace, asked: int | str) -> tuple[int | None, Ran]:
    steps = trace["steps"]
    if "code" not in trace:
        raise InputError(
            "This run has no lines of source to show. Only a real Python engine has them, "
            "in a run that did not hang or crash."
        )
    if isinstance(asked, int) and asked > len(steps):
        raise InputError(f"There is no step {asked}: the last is {len(steps)}.")
    step = asked - 1 if isinstance(asked, int) else None
    ran = trace["code"].get("whole") if step is None else steps[step]
    if not ran or "lines" not in ran:
        raise InputError(
            f"This trace has no lines for {title_of(step)}. If it is a saved one, "
            f"add --engine {trace['engine']['name']} to run it again."
        )
    return step, ran
