"""Searches for a chunking whose streamed result differs from the non-streaming one."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from playground.analysis.differences import maybe_stream_difference
from playground.model import limits
from playground.model.trace import DEPARTURE, Failure, Trace

# Large chunks cause more real bugs than small ones.
TOKENS_A_CHUNK = (64, 16, 8, 4, 3, 2, 1)
RANDOM_TRIES = 200
SEED = 0
# A run that is stopped sooner than this ran out of budget, and cannot be said to hang.
_SECONDS_TO_HANG = 2.0


@dataclass(frozen=True)
class Outcome:
    """What a hunt needs to know of one run."""

    # How the streamed result differs from the non-streaming one, if it does.
    difference: str | None = None
    failure: Failure | None = None
    notes: list[str] = field(default_factory=list)
    # It was stopped at the end of the budget, which says nothing against the parser.
    out_of_time: bool = False

    @classmethod
    def of(cls, trace: Trace) -> "Outcome":
        failure = trace.get("failure")
        found = None if failure else maybe_stream_difference(trace)
        return cls(found.message if found else None, failure, trace["notes"])


Cuts = tuple[int, ...]
# Runs the engine with these inner cuts, for at most these seconds.
Run = Callable[[Cuts, float], Outcome]


@dataclass(frozen=True)
class Places:
    """Where a text may be cut."""

    text: str
    # Between tokens; anywhere that a server could cut; and inside single-token markers.
    tokens: Sequence[int]
    real: Sequence[int]
    synthetic: Sequence[int] = ()


@dataclass
class Report:
    """A hunt so far. `chunking` reproduces what it found."""

    phase: str = ""
    done: bool = False
    found: bool = False
    chunks: list[str] | None = None
    chunking: str | None = None
    synthetic: bool = False
    # The chunkings that a server would not generate.
    not_run: int = 0
    # The engine hung or crashed, rather than giving another result.
    failed: bool = False
    message: str = ""
    tried: dict[str, int] = field(default_factory=dict)
    seconds: float = 0.0
    budget: float = 0.0
    out_of_time: bool = False
    notes: list[str] = field(default_factory=list)


class Hunt:
    def __init__(self, places: Places, run: Run, budget: float) -> None:
        self._places = places
        self._run = run
        self._report = Report(budget=budget)
        self._seen: set[int] = set()
        self._best: Cuts | None = None
        # Why a server did not generate the first of the chunkings that were not run.
        self._departure = ""
        self._started = time.monotonic()

    def __iter__(self) -> Iterator[Report]:
        """The report after each run; the last is `done`. Stop iterating to end the hunt."""
        report = self._report
        for phase, cuts in self._plan():
            if report.failed or report.out_of_time:
                break
            # The cuts make one more chunk, and a trace adds its final flush.
            if len(cuts) + 2 <= limits.MAX_STEPS and hash(cuts) not in self._seen:
                self._seen.add(hash(cuts))
                self._try(phase, cuts)
                yield report
        report.done = True
        if not report.found:
            tried = ", ".join(f"{phase} ({count:,})" for phase, count in report.tried.items())
            ending = " Then the time ran out." * report.out_of_time
            report.message = f"No chunking changed the result. Tried: {tried or 'none'}.{ending}"
            if report.not_run and not report.tried:
                report.message = f"No chunking could be run. {self._departure}"
            elif report.not_run:
                report.message += f" {report.not_run:,} could not be run. {self._departure}"
        yield report

    def upcoming(self) -> Iterator[Cuts]:
        """What it will try for as long as it finds nothing."""
        return (cuts for _, cuts in self._search() if len(cuts) + 2 <= limits.MAX_STEPS)

    def _plan(self) -> Iterator[tuple[str, Cuts]]:
        for trial in self._search():
            yield trial
            if self._best is not None:
                break
        yield from (("fewer cuts", cuts) for cuts in self._reduce())

    def _search(self) -> Iterator[tuple[str, Cuts]]:
        places = self._places
        yield "one chunk", ()
        for size in TOKENS_A_CHUNK:
            yield "N tokens a chunk", tuple(places.tokens[size - 1 :: size])
        yield from (("two-way splits", (cut,)) for cut in places.real)
        yield "every place at once", tuple(places.real)
        yield from (("splits inside markers", (cut,)) for cut in places.synthetic)
        anywhere = sorted([*places.real, *places.synthetic])
        rng = random.Random(SEED)
        for _ in range(RANDOM_TRIES):
            density = rng.choice((0.03, 0.1, 0.25, 0.5))
            yield "seeded random", tuple(cut for cut in anywhere if rng.random() < density)

    def _reduce(self) -> Iterator[Cuts]:
        """Drop ever smaller runs of cuts while the fault stays, then look for one cut alone."""
        size = len(self._best or ())
        while self._best and len(self._best) > 1 and size:
            before, start = self._best, 0
            while start < len(best := self._best):
                yield best[:start] + best[start + size :]
                start += size * (self._best is best)
            size = size // 2 or int(self._best is not before)
        for cut in self._places.real:
            if len(self._best or ()) > 1:
                yield (cut,)

    def _try(self, phase: str, cuts: Cuts) -> None:
        report = self._report
        left = report.budget - report.seconds
        outcome = self._run(cuts, left)
        report.seconds = time.monotonic() - self._started
        report.out_of_time = report.seconds >= report.budget
        failure = outcome.failure
        if outcome.out_of_time or (
            failure
            and failure["kind"] == "timeout"
            and left < max(_SECONDS_TO_HANG, report.budget / 2)
        ):
            report.out_of_time = True
            return
        if not report.tried:
            report.notes = outcome.notes
        report.phase = phase
        if failure and failure["kind"] == DEPARTURE:
            self._departure = self._departure or failure["message"]
            report.not_run += 1
            return
        report.tried[phase] = report.tried.get(phase, 0) + 1
        if failure:
            self._keep(cuts, failure["message"])
            report.failed = failure["kind"] != "exception"
        elif outcome.difference:
            self._keep(cuts, outcome.difference)

    def _keep(self, cuts: Cuts, message: str) -> None:
        report, text = self._report, self._places.text
        self._best = cuts
        report.found, report.message = True, message
        report.chunks = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
        report.chunking = f"cuts:{','.join(map(str, cuts))}" if cuts else "whole"
        report.synthetic = not set(cuts).isdisjoint(self._places.synthetic)
