"""Finds which lines of a real engine's source ran, by running the recording a second time.

The first run is then as quick as ever, no tracing can change its verdict, and its findings say
which steps are worth recording.
"""

from typing import Any, cast

from playground.analysis.suspect import Suspect, find_suspect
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
    if not engine.capabilities.internals:
        return
    failure = trace.get("failure")
    if failure and failure["kind"] != "exception":
        # It would hang or crash again. The first run has said where it was stuck.
        if "code" in trace:
            trace["code"]["wrong_step"] = failure["step"]
            trace["code"]["whole_is_wrong"] = failure["step"] is None
        return
    steps = trace["steps"]
    suspect = find_suspect(trace, recording, engine)
    focus = [step for step in (suspect.step, suspect.clue) if step is not None]
    if asked is not None:
        focus.insert(0, min(max(asked, 1), len(steps)) - 1)
    try:
        window = _window(len(steps), focus, suspect)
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
    trace["code"] = {
        **again["code"],
        "wrong_step": suspect.step,
        "clue_step": suspect.clue,
        "whole_is_wrong": suspect.whole,
    }


def _window(steps: int, focus: list[int], suspect: Suspect) -> Window:
    if steps <= ALL_STEPS:
        return Window(0, steps, focus, True, suspect.part)
    start = max(next(iter(focus), 0) - STEPS_BEFORE, 0)
    stop = min(start + STEPS_BEFORE + STEPS_AFTER, steps)
    return Window(start, stop, focus, suspect.whole or stop == steps, suspect.part)


def _sent(step: Step) -> list[Any]:
    """A delta without its generated ids."""
    delta = step.get("delta", {})
    calls = [call.get("function") for call in delta.get("tool_calls", ())]
    return [delta.get("content"), delta.get("reasoning"), calls]
