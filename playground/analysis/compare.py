"""The first point at which two runs truly conflict. One merely being later is no conflict."""

from bisect import bisect_left
from typing import TypedDict

from playground.analysis.differences import Difference, differences, ran_to_its_end, step_of
from playground.model.trace import Trace


class Conflict(TypedDict):
    # How much input both runs had read when the conflict became certain.
    offset: int
    # Each run's step at that point, and the step at which it sent its side of the conflict.
    steps: list[int]
    sent_at: list[int]
    message: str


def first_conflict(left: Trace, right: Trace) -> Conflict | None:
    runs = left, right
    found = [
        _conflict(
            runs,
            [step_of(run, difference, side) for side, run in enumerate(runs)],
            _sentence(difference),
        )
        for difference in _true_differences(runs)
    ]
    reasons = [run["message"]["finish_reason"] for run in runs]
    if reasons[0] != reasons[1]:
        a, b = (f"finishes with {reason}" if reason else "never finishes" for reason in reasons)
        found.append(
            _conflict(
                runs, [len(run["steps"]) - 1 for run in runs], f"The left {a}, and the right {b}."
            )
        )
    return min(found, key=lambda conflict: (conflict["offset"], conflict["steps"]), default=None)


def _true_differences(runs: tuple[Trace, Trace]) -> list[Difference]:
    """A run that hung or crashed might have caught up, so its silence conflicts with nothing."""
    stopped = [side for side, run in enumerate(runs) if not ran_to_its_end(run)]
    found = differences(runs[0]["message"], runs[1]["message"])
    first_of_each: dict[str, Difference] = {}
    for difference in found:
        if not any(difference.stops_short(side) for side in stopped):
            first_of_each.setdefault(difference.field, difference)
    return list(first_of_each.values())


def _conflict(runs: tuple[Trace, Trace], sent_at: list[int], message: str) -> Conflict:
    offset = max(run["steps"][step]["end"] for run, step in zip(runs, sent_at, strict=True))
    flushed = any(step == len(run["steps"]) - 1 for run, step in zip(runs, sent_at, strict=True))
    steps = [
        len(run["steps"]) - 1 if flushed else max(step, step_at(run, offset))
        for run, step in zip(runs, sent_at, strict=True)
    ]
    return {"offset": offset, "steps": steps, "sent_at": sent_at, "message": message}


def step_at(trace: Trace, offset: int) -> int:
    """The first step that has read up to `offset`."""
    steps = trace["steps"]
    return min(bisect_left(steps, offset, key=lambda step: step["end"]), len(steps) - 1)


def _sentence(difference: Difference) -> str:
    left, right = difference.shown(0), difference.shown(1)
    return f"For {difference.part}, the left sent {left} and the right {right}."
