"""Every engine's verdict on one output. The engines that have workers run side by side."""

import threading
from collections import defaultdict
from collections.abc import Generator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from queue import Empty, SimpleQueue

from playground.analysis.verdict import with_other_findings
from playground.engines import registry
from playground.engines.host import threads
from playground.engines.host.pool import MAX_WORKERS
from playground.engines.host.watch import Watch
from playground.model.engine import Engine
from playground.model.errors import EngineError, InputError, UndrivableError
from playground.model.settings import Settings
from playground.model.trace import Finding
from playground.service.replies import JudgeReply, Verdict
from playground.service.runs import trace_source
from playground.service.sources import make_recording

# For each engine. A run that would only wait for a worker does not read its input yet.
_turns: defaultdict[str, threading.Semaphore] = defaultdict(
    lambda: threading.Semaphore(MAX_WORKERS)
)

Outcomes = SimpleQueue[Future[Verdict]]


def engines_to_judge(settings: Settings) -> list[Engine]:
    """The usual release of each, the operator's own copies, and any other that was asked for."""
    engines = [*registry.all_engines(), *filter(None, [registry.maybe_get(settings.engine)])]
    return list({engine.key: engine for engine in engines}.values())


def judge(source: str, settings: Settings) -> Generator[JudgeReply, None, None]:
    """Verdicts in the order in which they are reached, and progress. Closing it ends the runs.

    Each engine runs with its usual parsers for the format.
    """
    settings = replace(settings, tool_parser=None, reasoning_parser=None, reparse=True)
    make_recording(source, settings)  # A mistake in the input is no engine's verdict.
    engines = engines_to_judge(settings)
    here = [engine for engine in engines if engine.capabilities.in_process]
    elsewhere = [engine for engine in engines if engine not in here]
    outcomes: Outcomes = SimpleQueue()
    watches: dict[str, Watch] = {}

    def running() -> dict[str, float | None]:
        return {key: watch.done for key, watch in watches.items()}

    try:
        for engine in elsewhere:
            watches[engine.key] = _start(engine, source, settings, outcomes)
        for engine in here:
            yield {"verdict": _verdict(engine, source, settings), "running": running()}
        while watches:
            try:
                outcome = outcomes.get(timeout=threads.SECONDS_BETWEEN_REPORTS).result()
            except Empty:
                yield {"running": running()}
                continue
            del watches[outcome["engine"]]
            yield {"verdict": outcome, "running": running()}
    finally:
        for watch in watches.values():
            watch.stop()


def verdicts(source: str, settings: Settings) -> Generator[Verdict, None, None]:
    """The verdicts in the registry's order, each as soon as those before it are in."""
    due, reached = [engine.key for engine in engines_to_judge(settings)], {}
    with closing(judge(source, settings)) as replies:
        for reply in replies:
            if verdict := reply.get("verdict"):
                reached[verdict["engine"]] = verdict
            while due and due[0] in reached:
                yield reached[due.pop(0)]


def _start(engine: Engine, source: str, settings: Settings, outcomes: Outcomes) -> Watch:
    watch, turn = Watch(), _turns[engine.name]

    def run() -> Verdict:
        with turn:
            watch.check()
            return _verdict(engine, source, settings)

    threads.start(run, watch).add_done_callback(outcomes.put)
    return watch


def _verdict(engine: Engine, source: str, settings: Settings) -> Verdict:
    version = None
    try:
        version = engine.inventory()["version"]
    except (EngineError, InputError) as error:
        verdict = "unchecked" if isinstance(error, UndrivableError) else "missing"
        lead, findings = str(error), list[Finding]()
    else:
        verdict, lead, findings = _run(engine, source, settings)
    return {
        "engine": engine.key,
        "version": version,
        "verdict": verdict,
        "lead": lead,
        "summary": lead if verdict == "faulty" else with_other_findings(lead, findings),
        "findings": findings,
    }


def _run(engine: Engine, source: str, settings: Settings) -> tuple[str, str, list[Finding]]:
    try:
        # No finding needs a parser's insides, and watching them takes most of a long run's time.
        trace = trace_source(
            source, replace(settings, engine=engine.key), inspect=False, fixes=True
        )
    except InputError as error:
        return "unsupported", str(error), []
    except EngineError as error:
        return "failed", str(error), []
    return trace["verdict"], trace["summary"], trace["findings"]
