"""Runs one input through an engine's releases, installing those that the search needs."""

from collections.abc import Callable, Generator
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue

from playground.analysis import bisection
from playground.analysis.bisection import Outcome
from playground.engines import registry
from playground.engines.host import threads
from playground.engines.host.versions import is_older
from playground.engines.host.watch import Watch, current_watch
from playground.model.engine import Engine
from playground.model.errors import EngineError, InputError, MissingParserError
from playground.service.bisection_report import BisectReport, Change, add_diff, make_report
from playground.service.requests import BisectRequest, Caller
from playground.service.runs import trace_source
from playground.service.sources import make_recording

# A release that takes more is installed only when the user says so.
LARGE_BYTES = 200_000_000
_AT_ONCE = 2


def bisect(
    request: BisectRequest, caller: Caller, *, diffs: bool = True, installs: bool = True
) -> Generator[BisectReport, None, None]:
    """Reports of progress, of which the last is `done`. Closing it ends the runs and installs."""
    request = request._replace(settings=replace(request.settings, reparse=True))
    with closing(_Search(request, caller)) as search:
        yield from search.run(diffs=diffs, installs=installs)


class _Search:
    def __init__(self, request: BisectRequest, caller: Caller) -> None:
        self._request = request
        self._engine = engine = _engine_for(request)
        self._notes = _what_is_left_out(engine)
        self._installed = set(engine.installed_versions())
        self._versions = self._in_range(self._offered(caller))
        self._outcomes: dict[str, Outcome] = {}
        # What is being done to each release that has no outcome yet.
        self._running: dict[str, str] = {}
        self._watches: list[Watch] = []
        self._ended: SimpleQueue[Future[Callable[[], None]]] = SimpleQueue()

    def run(self, *, diffs: bool, installs: bool) -> Generator[BisectReport, None, None]:
        versions = [
            each for each in self._without_the_large() if installs or each in self._installed
        ]
        first = bisection.first_to_run(versions, self._installed)
        own = [version for version in versions if version == self._engine.version]
        due = list(dict.fromkeys([*own, *first, *(versions[::-1] if self._request.all else ())]))
        while True:
            gaps = bisection.next_to_run(versions, self._outcomes, self._running, self._installed)
            due = [each for each in due if each not in self._outcomes and each not in self._running]
            for version in (due or gaps)[: _AT_ONCE - len(self._running)]:
                self._running[version] = "Waiting"
                self._start(partial(self._try, version))
            if not self._running:
                break
            yield self._report(versions)
            self._wait()
        report = self._report(versions)
        for change in report["changes"] if diffs else ():
            label = self._running[change["after"]["version"]] = "Comparing the source"
            self._start(partial(self._diff, change))
            while label in self._running.values():
                yield {**report, "running": dict(self._running)}
                self._wait()
        yield {**report, "done": True}

    def close(self) -> None:
        for watch in self._watches:
            watch.stop()

    def _offered(self, caller: Caller) -> list[str]:
        installed = self._engine.installed_versions()
        if caller is Caller.PUBLIC:
            self._notes.append("This server runs only the releases that its operator installed.")
            return installed
        try:
            return self._engine.releases()
        except EngineError as error:
            if not installed:
                raise
            self._notes.append(f"Only the installed releases were searched. {error}")
            return installed

    def _in_range(self, offered: list[str]) -> list[str]:
        first, last = (
            text and self._engine.read_version(text)
            for text in (self._request.first, self._request.last)
        )
        if first and last and is_older(last, first):
            raise InputError(f"The range is backwards: {first} is newer than {last}.")
        versions = [
            each
            for each in offered
            if not (first and is_older(each, first)) and not (last and is_older(last, each))
        ]
        if not versions:
            there = f"They go from {offered[0]} to {offered[-1]}." if offered else "There are none."
            raise InputError(f"No release of {self._engine.title} is in that range. {there}")
        return versions

    def _without_the_large(self) -> list[str]:
        if not self._request.install:
            for version in self._versions:
                size = 0 if version in self._installed else self._release(version).install_size()
                if size > LARGE_BYTES:
                    why = f"It takes about {size // 1_000_000} MB, so it was not installed unasked."
                    self._outcomes[version] = Outcome("unchecked", why)
        return [version for version in self._versions if version not in self._outcomes]

    def _release(self, version: str) -> Engine:
        return registry.get(f"{self._engine.name}@{version}")

    def _report(self, searched: list[str]) -> BisectReport:
        return make_report(
            self._engine, self._versions, searched, self._outcomes, self._running, self._notes
        )

    def _start(self, work: Callable[[], Callable[[], None]]) -> None:
        """`work` runs in a thread of its own, and gives what is then to be done in this one."""
        self._watches.append(watch := Watch())
        threads.start(work, watch).add_done_callback(self._ended.put)

    def _wait(self) -> None:
        with suppress(Empty):
            self._ended.get(timeout=threads.SECONDS_BETWEEN_REPORTS).result()()

    def _try(self, version: str) -> Callable[[], None]:
        release = self._release(version)
        try:
            if version not in self._installed:
                with closing(release.install()) as stages:
                    for sentence in stages:
                        current_watch().check()
                        self._running[version] = sentence
            self._running[version] = "Running"
            settings = replace(self._request.settings, engine=release.key)
            outcome = Outcome.of(trace_source(self._request.source, settings, inspect=False))
        except MissingParserError as error:
            outcome = Outcome("missing", str(error))
        except (EngineError, InputError) as error:
            outcome = Outcome("unchecked", str(error))

        def record() -> None:
            self._outcomes[version] = outcome
            del self._running[version]

        return record

    def _diff(self, change: Change) -> Callable[[], None]:
        add_diff(change, self._request, self._release)
        return self._running.clear


def _engine_for(request: BisectRequest) -> Engine:
    """Also refuses what is wrong with the input, which is no release's result."""
    engine = registry.get(request.settings.engine)
    if not engine.capabilities.releases:
        able = [e.key for e in map(registry.get, registry.KEYS) if e.capabilities.releases]
        raise InputError(f"{engine.title} has no releases to bisect. Choose {' or '.join(able)}.")
    recording = make_recording(request.source, request.settings)
    if not recording.text.strip():
        raise InputError(
            "This holds none of the model's raw output, so there is nothing to bisect. "
            "Calls that a server has already parsed cannot be run again."
        )
    format = recording.format
    if not (engine.reads(format) or request.settings.tool_parser):
        raise InputError(f"{engine.title} has no parser for {format.name}, so name one of its own.")
    return engine


def _what_is_left_out(engine: Engine) -> list[str]:
    own = ["your own copy"] * engine.is_users_own()
    own += [f"the plugin {engine.plugin_name()}"] * engine.has_plugin()
    return [f"Each release runs as it was published, without {each}." for each in own]
