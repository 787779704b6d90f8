"""The run of a recorded reply that its line and its file tell of."""

from dataclasses import replace
from typing import NamedTuple

from playground.model.limits import RecordedReply
from playground.model.settings import DEFAULT_ENGINE, Settings
from playground.model.trace import Trace, is_client_trace
from playground.proxy import mishaps
from playground.proxy.mishaps import Mishap
from playground.service import operations
from playground.service.requests import RunRequest

# Each choice is a run of its own, which reads the whole reply.
MAX_CHOICES = 16


class Run(NamedTuple):
    trace: Trace
    # With which the page makes the same run.
    settings: Settings
    mishaps: tuple[Mishap, ...] = ()


def worst_run(source: str, asked: Settings) -> Run:
    """A request may ask for several choices, and a fault in any of them must show."""
    first = _run(RecordedReply(source), asked)
    count = first.trace.get("captures", 1)
    if asked.capture or count == 1 or mishaps.has_an_error(first.trace):
        return first
    numbers = range(2, min(count, MAX_CHOICES) + 1)
    others = (_run(RecordedReply(source), replace(asked, capture=number)) for number in numbers)
    worst = max(first, max(others, key=_gravity), key=_gravity)
    if count <= MAX_CHOICES:
        return worst
    rest = mishaps.not_checked(
        f"It has {count}.", f"The choices after the first {MAX_CHOICES} were"
    )
    return worst._replace(mishaps=(*worst.mishaps, rest))


def _gravity(run: Run) -> tuple[bool, ...]:
    verdict = run.trace["verdict"]
    is_faulty = bool(run.mishaps) or verdict in ("faulty", "failed")
    return is_faulty, bool(run.trace["findings"]), verdict != "sound"


def _run(source: RecordedReply, asked: Settings) -> Run:
    """Another engine or chunking needs raw output, and must not hide what the server did."""
    plain = replace(
        asked, engine=DEFAULT_ENGINE, tool_parser=None, reasoning_parser=None, chunking=None
    )
    of_the_server = None
    if plain != asked and not asked.reparse:
        served = operations.TRACE(RunRequest(source, plain))["trace"]
        if is_client_trace(served):
            return Run(served, plain)
        of_the_server = mishaps.maybe_of_the_server(served)
    trace = operations.TRACE(RunRequest(source, asked))["trace"]
    return Run(trace, asked, (of_the_server,) if of_the_server else ())
