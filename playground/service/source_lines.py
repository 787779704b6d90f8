"""Finds which lines of a real engine's source ran, by running the recording a second time.

The first run is then as quick as ever, no tracing can change its verdict, and its findings say
which steps are worth recording.
"""

from typing import Any, cast

from playground.analysis.differences import differences, streamed
from playground.analysis.reference import our_result
from playground.model.engine import Engine
from playground.model.errors import EngineError, InputError
from playground.model.recording import Recording
from playground.model.source import RAN_KEYS, Window
from playground.model.trace import Step, Trace

# A run of up to this many steps is recorded whole, and a longer one around a single step.
ALL_STEPS = 200
STEPS_BEFORE = 24
STEPS_AFTER = 8

_UNSTEADY = "A second run gave other deltas, so no lines of the source are shown from step {}."


def add_lines(trace: Trace, recording: Recording, engine: Engine, asked: int | None) -> None:
    """`asked` is a step that must have its lines, counted from 1."""
    failure = trace.get("failure")
    if not engine.capabilities.internals or (failure and failure["kind"] != "exception"):
        return  # An engine that hung or crashed would do so again.
    steps = trace["steps"]
    wrong = min((f["step"] for f in trace["findings"] if f["cause"] == "parser"), default=None)
    whole_is_wrong = wrong is not None and _only_the_whole_is_wrong(trace, recording, engine)
    focus = wrong if asked is None else min(max(asked, 1), len(steps)) - 1
    window = _window(len(steps), focus, whole=whole_is_wrong)
    try:
        again = engine.record(recording._replace(window=window), inspect=False)
    except (EngineError, InputError) as error:
        trace["notes"].append(f"The lines of the source that ran could not be recorded. {error}")
        return
    if "code" not in again:
        return
    for number, (step, twin) in enumerate(zip(steps, again["steps"], strict=False), start=1):
        if "lines" in twin and _sent(step) != _sent(twin):
            trace["notes"].append(_UNSTEADY.format(number))
            break
        step.update(cast(Step, {key: value for key, value in twin.items() if key in RAN_KEYS}))
    trace["lines"] = again["lines"]
    trace["code"] = {**again["code"], "wrong_step": wrong, "whole_is_wrong": whole_is_wrong}


def _window(steps: int, focus: int | None, *, whole: bool) -> Window:
    if steps <= ALL_STEPS:
        return Window(0, steps, focus, whole=True)
    start = max((focus or 0) - STEPS_BEFORE, 0)
    stop = min(start + STEPS_BEFORE + STEPS_AFTER, steps)
    return Window(start, stop, focus, whole or stop == steps)


def _only_the_whole_is_wrong(trace: Trace, recording: Recording, engine: Engine) -> bool:
    """Whether the stream gave what our own parser reads, and the non-streaming parse did not."""
    failure = trace.get("failure")
    kinds = {finding["kind"] for finding in trace["findings"] if finding["cause"] == "parser"}
    if failure:
        return failure["step"] is None and kinds == {"exception"}
    if kinds != {"stream_differs"} or not trace["compared"]:
        return False
    as_run = Recording.behind(trace, recording.format)._replace(readings=recording.readings)
    return not any(differences(streamed(trace), our_result(as_run, engine)))


def _sent(step: Step) -> list[Any]:
    """A delta without its generated ids."""
    delta = step.get("delta", {})
    calls = [call.get("function") for call in delta.get("tool_calls", ())]
    return [delta.get("content"), delta.get("reasoning"), calls]
