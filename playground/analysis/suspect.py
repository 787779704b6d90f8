"""Where in a run to look for an engine's fault."""

from typing import NamedTuple

from playground.analysis.differences import differences, step_of, streamed
from playground.analysis.reference import our_result
from playground.model.engine import Engine
from playground.model.recording import Recording
from playground.model.trace import Step, Trace


class Suspect(NamedTuple):
    # The first step with a finding that is the parser's fault, or an exception whoever caused it.
    step: int | None = None
    # If that step did nothing, and so only shows a loss: the earlier step that most likely made it.
    clue: int | None = None
    # The stream is right up to there, and the fault is in the non-streaming parse.
    whole: bool = False
    # The part of the message that is wrong: `content`, `reasoning` or a call's index.
    part: str | int | None = None


def find_suspect(trace: Trace, recording: Recording, engine: Engine) -> Suspect:
    faults = [f for f in trace["findings"] if f["cause"] == "parser" or f["kind"] == "exception"]
    if not faults:
        return Suspect()
    step = min(fault["step"] for fault in faults)
    kinds = {fault["kind"] for fault in faults if fault["step"] == step}
    failure = trace.get("failure")
    if failure and kinds == {"exception"}:
        return Suspect(step, whole=failure["step"] is None)
    message, found = streamed(trace), []
    if trace["compared"]:
        as_run = Recording.behind(trace, recording.format)._replace(readings=recording.readings)
        found = list(differences(message, our_result(as_run, engine)))
    is_right_so_far = trace["compared"] and all(step_of(trace, each, 0) > step for each in found)
    # Arguments that never become JSON are reported where their call began, which may be sound.
    whole = is_right_so_far and kinds - {"invalid_arguments"} == {"stream_differs"}
    if trace["result"]:
        found += differences(message, trace["result"])
    here = (each for each in found if step_of(trace, each, 0) == step)
    part = next((each.field if each.call is None else each.call for each in here), None)
    return Suspect(step, None if whole else _maybe_clue(trace["steps"], step), whole, part)


def _maybe_clue(steps: list[Step], wrong: int) -> int | None:
    """The last of the silent steps that swallowed or warned of something, else the last chunk."""
    for index in range(wrong, -1, -1):
        if "delta" in steps[index] and index == wrong:
            return None
        if any(log["level"] not in ("debug", "info") for log in steps[index].get("logs", ())):
            return None if index == wrong else index
        if "delta" in steps[index]:
            break
    is_flush = wrong and steps[wrong]["end"] == steps[wrong - 1]["end"]
    return wrong - 1 if is_flush else None
