"""What a bisection has found so far, as the terminal and the page get it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NotRequired, TypedDict

from playground.analysis import bisection
from playground.analysis.bisection import Outcome
from playground.analysis.source_diff import FileDiff, Side, source_diff
from playground.model.engine import Engine
from playground.model.errors import EngineError, InputError
from playground.model.messages import AssistantMessage
from playground.service.requests import BisectRequest
from playground.service.runs import trace_source


class Result(TypedDict):
    """What the client gets from one or more releases."""

    verdict: str | None
    summary: str
    message: AssistantMessage | None


class Neighbour(Result):
    version: str


class Change(TypedDict):
    before: Neighbour
    after: Neighbour
    # The releases between the two, none of which could be run.
    between: list[str]
    # Only for an engine whose source can be read, once the search has ended.
    diff: NotRequired[list[FileDiff]]
    diff_is_whole: NotRequired[bool]


class Release(TypedDict):
    version: str
    # `run`, `missing`, `unchecked`, or `pending`.
    status: str
    # It was not run, but lies between two releases that were alike.
    assumed: bool
    # An index into `results`, if it has one. Otherwise the reason, once that is known.
    result: int | None
    reason: str | None


class BisectReport(TypedDict):
    engine: str
    releases: list[Release]
    results: list[Result]
    changes: list[Change]
    summary: str
    # How many were run, and how many assumed.
    coverage: str
    notes: list[str]
    running: dict[str, str]
    done: bool


class BisectReply(TypedDict):
    report: BisectReport


def make_report(
    engine: Engine,
    versions: Sequence[str],
    searched: Sequence[str],
    outcomes: Mapping[str, Outcome],
    running: Mapping[str, str],
    notes: list[str],
) -> BisectReport:
    """`searched` are the `versions` that may be run."""
    assumed = bisection.assumed(searched, outcomes)
    run = [outcomes[each] for each in versions if each in outcomes and outcomes[each].message]
    results = list({outcome.result: outcome for outcome in run}.values())
    numbers = {outcome.result: number for number, outcome in enumerate(results)}

    def release(version: str) -> Release:
        outcome = outcomes.get(version) or assumed.get(version)
        is_assumed = version in assumed
        return Release(
            version=version,
            status=outcome.status if outcome else "pending",
            assumed=is_assumed,
            result=numbers.get(outcome.result) if outcome else None,
            reason=None if not outcome or outcome.message or is_assumed else outcome.summary,
        )

    def neighbour(version: str) -> Neighbour:
        return {"version": version, **_result(outcomes[version])}

    releases = list(map(release, versions))
    return BisectReport(
        engine=engine.name,
        releases=releases,
        results=list(map(_result, results)),
        changes=[
            Change(
                before=neighbour(a),
                after=neighbour(b),
                between=list(versions[versions.index(a) + 1 : versions.index(b)]),
            )
            for a, b in bisection.changes(versions, outcomes)
        ],
        summary="" if running else bisection.story(versions, outcomes),
        coverage=_coverage(releases),
        notes=notes,
        running=dict(running),
        done=False,
    )


def add_diff(change: Change, request: BisectRequest, release: Callable[[str], Engine]) -> None:
    """Runs both neighbours again, to see which of their lines run."""
    sides = []
    with suppress(EngineError, InputError):  # The change stands without its diff.
        for neighbour in (change["before"], change["after"]):
            engine = release(neighbour["version"])
            if not (root := engine.source_root()):
                return
            trace = trace_source(request.source, replace(request.settings, engine=engine.key))
            sides.append(Side(trace, partial(_maybe_text, root)))
        change["diff"], change["diff_is_whole"] = source_diff(*sides)


def _maybe_text(root: Path, file: str) -> str | None:
    path = root / file
    return path.read_text(encoding="utf-8") if path.is_file() else None


def _result(outcome: Outcome) -> Result:
    return Result(verdict=outcome.verdict, summary=outcome.summary, message=outcome.message)


def _coverage(releases: list[Release]) -> str:
    counts = Counter("assumed" if each["assumed"] else each["status"] for each in releases)
    run, assumed, unchecked = counts["run"], counts["assumed"], counts["unchecked"]
    releases_were = f"release{'s' * (len(releases) != 1)} {'was' if run == 1 else 'were'}"
    sentences = [f"{run} of {len(releases)} {releases_were} run."]
    if missing := counts["missing"]:
        sentences.append(f"{missing} turned out to lack the parser.")
    if assumed:
        sentences.append(
            f"{assumed} {'is' if assumed == 1 else 'are'} assumed to be like those on both sides."
        )
    if unchecked:
        sentences.append(f"{unchecked} could not be checked.")
    return " ".join(sentences)
