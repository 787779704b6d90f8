"""One format's audit: every case on one engine, or on two, and then the groups."""

import hashlib
from collections.abc import Collection, Generator, Sequence
from typing import Literal, NamedTuple

from playground.analysis.audit.grouping import Group, Grouper
from playground.analysis.audit.outcomes import Outcome, Remembered, Run
from playground.analysis.audit.turns import Case

# `known` is a failure that the user has listed, or that the other engine has too.
Standing = Literal["passed", "failed", "known", "unchecked", "unsupported"]

# An engine that hangs or crashes on this many cases in a row is given no more of the format.
MOST_STOPS_IN_A_ROW = 5
_GIVEN_UP = Outcome(
    "unchecked", f"Not run, after {MOST_STOPS_IN_A_ROW} hangs or crashes in a row in this format."
)


class Result(NamedTuple):
    case: Case
    # It stays the same for as long as the case does.
    name: str
    standing: Standing
    outcome: Outcome
    # On the other engine, if there is one.
    other: Outcome | None


class Audit(NamedTuple):
    results: list[Result]
    failures: list[Group]
    known_failures: list[Group]
    # The other engine's failures on cases that this one passes.
    fixes: list[Group]


class _Side:
    def __init__(self, run: Run) -> None:
        self.outcome = Remembered(run)
        self._stops = 0

    def take(self, case: Case) -> Outcome:
        if self._stops >= MOST_STOPS_IN_A_ROW:
            return _GIVEN_UP
        outcome = self.outcome(case)
        self._stops = self._stops + 1 if outcome.stopped_the_engine else 0
        return outcome


def audit(
    cases: Sequence[Case], run: Run, against: Run | None, known: Collection[str], grouper: Grouper
) -> Generator[int | None, None, Audit]:
    """After each case it yields how many are done, and after each step of shrinking, nothing."""
    here, there = _Side(run), _Side(against) if against else None
    results = []
    for case in cases:
        name = hashlib.sha256(case.key.encode()).hexdigest()[:12]
        outcome, other = here.take(case), there.take(case) if there else None
        is_known = outcome.status == "failed" and (name in known or _shares(outcome, other))
        results.append(Result(case, name, "known" if is_known else outcome.status, outcome, other))
        yield len(results)

    def fails(case: Case) -> Outcome | None:
        return outcome if (outcome := here.outcome(case)).status == "failed" else None

    def is_new(case: Case) -> Outcome | None:
        outcome = fails(case)
        return None if outcome and there and _shares(outcome, there.outcome(case)) else outcome

    def is_fixed(case: Case) -> Outcome | None:
        other = there.outcome(case) if there else None
        return other if other and _fixes(here.outcome(case), other) else None

    failed = [result.case for result in results if result.standing == "failed"]
    fixed = [result.case for result in results if _fixes(result.outcome, result.other)]
    excused = [result.case for result in results if result.standing == "known"]
    failures = yield from grouper.groups(failed, is_new)
    fixes = yield from grouper.groups(fixed, is_fixed)
    still = yield from grouper.groups(excused, fails)
    return Audit(results, failures, still, fixes)


def _shares(outcome: Outcome, other: Outcome | None) -> bool:
    """An exception or a hang in place of a wrong value is a new failure."""
    if not (other and other.symptom and outcome.symptom):
        return False
    return not outcome.symptom.is_fatal or outcome.symptom.kind == other.symptom.kind


def _fixes(outcome: Outcome, other: Outcome | None) -> bool:
    return outcome.status == "passed" and other is not None and other.status == "failed"
