"""What went wrong in a run, each fault as a plain sentence tied to a step."""

from collections.abc import Iterator

from parsers.inspection import Format
from playground.analysis.differences import (
    Difference,
    differences,
    step_of,
    step_that_sent,
    streamed,
)
from playground.analysis.protocol import Fault, protocol_faults
from playground.analysis.reference import has_reference, our_result, reference_faults
from playground.model.engine import Engine
from playground.model.markup import maybe_markup
from playground.model.messages import TEXT_FIELDS
from playground.model.recording import Recording
from playground.model.trace import Finding, Trace


def add_findings(trace: Trace, format: Format, engine: Engine | None) -> None:
    """Add to the parser's own diagnostics. With no engine, the trace is of a server's deltas."""
    faults = [*_failure(trace), *_against_whole(trace), *protocol_faults(trace)]
    finished = trace["message"]["finish_reason"] is not None
    if engine is None:
        faults += _leaked_markup(trace)
    elif finished and not engine.capabilities.reference:
        recording = Recording.behind(trace, format)
        if has_reference(recording, engine):
            # Where the engine's own parse already shows the wrong value, once is enough.
            shown = {
                ("unexpected_result", step) for kind, _, step in faults if kind == "stream_differs"
            }
            against_ours = reference_faults(trace, format, our_result(recording, engine))
            faults += [fault for fault in against_ours if (fault[0], fault[2]) not in shown]
        else:
            trace["notes"].append(
                f"This parser is not one for {format.name}, so its result is not held against "
                "ours, and leaked markers and lost input go unreported."
            )
    found = [*trace["findings"], *(_finding(trace, *fault) for fault in faults)]
    trace["findings"] = sorted(found, key=lambda finding: finding["step"])


def maybe_stream_difference(trace: Trace) -> tuple[str, int] | None:
    """A sentence on how streaming first differs from the non-streaming parse, and the step."""
    if trace["result"] is None or trace["message"]["finish_reason"] is None:
        return None
    first: dict[str, Difference] = {}
    for difference in differences(streamed(trace), trace["result"]):
        first.setdefault(difference.field, difference)
    if not first:
        return None
    step, difference = min(((step_of(trace, d, 0), d) for d in first.values()), key=lambda p: p[0])
    return (
        f"Streaming gives {difference.shown(0)} for {difference.part}, "
        f"but the non-streaming parse gives {difference.shown(1)}."
    ), step


def _against_whole(trace: Trace) -> Iterator[Fault]:
    if found := maybe_stream_difference(trace):
        yield "stream_differs", *found


def _leaked_markup(trace: Trace) -> Iterator[Fault]:
    """With no raw output to parse, any format's markup in a client's text counts."""
    for field in TEXT_FIELDS:
        if found := maybe_markup(trace["message"][field] or ""):
            step = step_that_sent(trace, field, None, found.start())
            yield "marker_leaked", f"The markup {found[0]!r} leaked into the {field}.", step


def _failure(trace: Trace) -> Iterator[Fault]:
    if failure := trace.get("failure"):
        step = len(trace["steps"]) - 1 if failure["step"] is None else failure["step"]
        yield failure["kind"], failure["message"], step


def _finding(trace: Trace, kind: str, message: str, step: int) -> Finding:
    steps = trace["steps"]
    start = steps[step - 1]["end"] if step else 0
    return {
        "kind": kind,
        "message": message,
        "step": step,
        "start": start,
        "end": steps[step]["end"],
    }
