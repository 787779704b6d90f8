"""The chosen output on the reporter's release and on the newest."""

from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import replace
from typing import TypeVar

from playground import exports
from playground.analysis.bisection import WRONG
from playground.engines import registry
from playground.engines.host import threads
from playground.engines.host.watch import current_watch
from playground.model.browser import IN_BROWSER
from playground.model.engine import Engine
from playground.model.errors import EngineError, InputError, MissingParserError, UndrivableError
from playground.model.trace import Trace
from playground.service.investigations import hunt_source
from playground.service.requests import Caller, RunRequest
from playground.service.runs import trace_source
from playground.service.triage import releases, runs
from playground.service.triage.history import find_the_fix
from playground.service.triage.reconstruction import maybe_reproducing
from playground.service.triage.relevance import maybe_doubt
from playground.service.triage.replies import Run, Triage
from playground.service.triage.server_settings import as_the_server_got_it, with_renamed_parsers
from playground.service.triage.subject import Subject

Result = TypeVar("Result")
# It yields whenever the triage may have changed.
Work = Generator[None, None, Result]

_HUNT_SECONDS = 5.0
_IS_MISSING = "needs a server" if IN_BROWSER else "is not installed"


class Replay:
    """Adds its results to `triage` as they come."""

    def __init__(
        self,
        subject: Subject,
        engine: Engine,
        triage: Triage,
        guesses: list[str],
        caller: Caller,
        *,
        install: bool,
    ) -> None:
        self._subject, self._engine, self._triage = subject, engine, triage
        self._caller, self._install = caller, install
        self._source, self._settings = as_the_server_got_it(subject, engine, triage)
        self._installed = engine.installed_versions()
        # Outputs to try in place of the model's own. They are dropped once one fits.
        self._guesses = guesses
        self._is_hunted = False
        # The run that shows a parser's fault, with the lines of its source.
        self.evidence: Trace | None = None

    def run(self) -> Work[None]:
        engine = self._engine
        stated = releases.maybe_release(engine, self._subject.setup["version"])
        is_own = engine.is_users_own() or engine.has_plugin() or not engine.capabilities.releases
        if self._guesses and not (stated or is_own):
            return  # Only the reporter's release can bear a guess out.
        if is_own:
            yield from self._add_run(engine, "reported")
        elif stated in self._installed:  # It need not wait for the index.
            yield from self._add_release(stated, "reported")
        if not engine.capabilities.releases or (self._guesses and stated in self._installed):
            return
        offered = yield from self._offered()
        reported = None if is_own else stated
        if reported and reported not in self._installed:
            reported = self._stand_in(reported, offered)
            yield from self._add_release(reported, "reported")
        if self._guesses:
            return
        newest = yield from self._add_the_newest(reported, offered)
        if self._triage["runs"][0]["verdict"] in WRONG and reported and newest:
            settings = replace(self._settings, engine=engine.name)
            yield from find_the_fix(
                self._triage,
                RunRequest(self._source, settings),
                (reported, newest),
                offered,
                self._caller,
                install=self._install,
            )

    def _offered(self) -> Work[list[str]]:
        """Empty if the releases cannot be known."""
        if self._caller is not Caller.PUBLIC and not IN_BROWSER:
            try:
                return (yield from self._doing("Listing the releases", self._engine.releases))
            except EngineError as error:
                self._triage["notes"].append(f"The releases could not be listed. {error}")
        return []

    def _stand_in(self, version: str, offered: list[str]) -> str:
        if not offered or version in offered:
            return version
        self._triage["stand_in"] = nearest = releases.nearest(version, offered)
        return nearest

    def _add_the_newest(self, reported: str | None, offered: list[str]) -> Work[str | None]:
        """Gives the latest release after `reported` that was run."""
        newest = [self._engine.usual_version() or "", *offered][-1]
        if not releases.is_later(newest, reported):
            self._triage["runs"][0]["roles"].append("newest")
            return None
        later = [each for each in self._installed if releases.is_later(each, reported)]
        if later and newest not in later and not self._install:
            self._need(registry.get(releases.key_of(self._engine, newest)))
            newest = later[-1]
        yield from self._add_release(newest, "newest")
        return newest if newest in self._installed else None

    def _add_release(self, version: str, role: str) -> Work[None]:
        release = registry.get(releases.key_of(self._engine, version))
        if version not in self._installed:
            if not self._install:
                self._need(release)
                self._add_no_run(release, role, "missing", f"{release.label} {_IS_MISSING}.")
                return
            try:
                yield from self._doing(f"Installing {release.label}", lambda: self._fetch(release))
            except (EngineError, InputError) as error:
                self._add_no_run(release, role, "unchecked", str(error))
                return
            self._installed = self._engine.installed_versions()
        yield from self._add_run(release, role)

    def _fetch(self, release: Engine) -> None:
        with closing(release.install()) as stages:
            for sentence in stages:
                current_watch().check()
                self._triage["running"] = f"{release.label}: {sentence}"

    def _need(self, release: Engine) -> None:
        size = 0 if self._caller is Caller.PUBLIC else release.install_size()
        self._triage["needed"].append({"engine": release.key, "label": release.label, "size": size})

    def _add_run(self, release: Engine, role: str) -> Work[None]:
        try:
            if role == "newest" and self._triage["runs"]:
                self._follow_renamings(release)
            if self._guesses and not (yield from self._reconstruct(release)):
                return
            trace = yield from self._trace(release)
            is_first = all(run["message"] is None for run in self._triage["runs"])
            if is_first and not trace["findings"] and (yield from self._hunt(release, trace)):
                trace = yield from self._trace(release)
        except MissingParserError as error:
            self._add_no_run(release, role, "unsupported", str(error), lacks_parser=True)
        except InputError as error:
            self._add_no_run(release, role, "unsupported", str(error))
        except EngineError as error:
            verdict = "unchecked" if isinstance(error, UndrivableError) else "missing"
            self._add_no_run(release, role, verdict, str(error))
        else:
            self._triage["runs"].append(self._run_of(release, role, trace))
            if trace["verdict"] in WRONG and not self.evidence:
                self.evidence = trace
                with suppress(InputError):  # Some runs have nothing to be held against.
                    name, text = exports.export(trace, "pytest")
                    self._triage["test"] = {"name": name, "text": text}

    def _reconstruct(self, release: Engine) -> Work[bool]:
        settings = replace(self._settings, engine=release.key)
        found = yield from self._doing(
            f"Trying a reconstructed output on {release.label}",
            lambda: maybe_reproducing(self._subject, self._guesses, settings),
        )
        if found:
            self._source, self._settings, self._guesses = found.source, found.settings, []
        return bool(found)

    def _follow_renamings(self, release: Engine) -> None:
        assert self._subject.trace
        settings = with_renamed_parsers(self._settings, release, self._subject.trace)
        if settings != self._settings:
            note = f"{release.label} has other names for its parsers, so the format's usual ran."
            self._triage["notes"].append(note)
        self._settings = settings

    def _trace(self, release: Engine) -> Work[Trace]:
        settings = replace(self._settings, engine=release.key)

        def run() -> Trace:
            trace = trace_source(self._source, settings, inspect=False, fixes=not self.evidence)
            is_evidence = trace["verdict"] == "faulty" and not (self.evidence or "failure" in trace)
            return trace_source(self._source, settings, fixes=True) if is_evidence else trace

        return self._doing(f"Running {release.label}", run)

    def _hunt(self, release: Engine, trace: Trace) -> Work[bool]:
        """A report seldom has the chunks, and many faults show only under some cuts."""
        if self._settings.chunking or trace["chunking"] == "recorded":
            return False
        settings = replace(self._settings, engine=release.key)

        def hunt() -> str | None:
            for report in hunt_source(self._source, settings, budget=_HUNT_SECONDS):
                current_watch().check()
                found = report.chunking
            return found

        if chunking := (yield from self._doing(f"Trying other cuts on {release.label}", hunt)):
            self._settings, self._is_hunted = replace(self._settings, chunking=chunking), True
            self._triage["notes"].append(
                "The report has no chunks. The fault shows only under some cuts, which were found "
                "by a search."
            )
        return bool(chunking)

    def _doing(self, what: str, work: Callable[[], Result]) -> Work[Result]:
        self._triage["running"] = what
        return (yield from threads.waiting_for(work))

    def _run_of(self, release: Engine, role: str, trace: Trace) -> Run:
        run = runs.traced(self._subject, self._request, release, role, trace)
        is_wrong = trace["verdict"] in WRONG
        if is_wrong and (doubt := maybe_doubt(self._subject, trace, is_hunted=self._is_hunted)):
            run["doubt"] = doubt
        return run

    @property
    def _request(self) -> RunRequest:
        return RunRequest(self._source, self._settings)

    def _add_no_run(
        self, release: Engine, role: str, verdict: str, why: str, *, lacks_parser: bool = False
    ) -> None:
        run = runs.untraced(self._subject, self._request, release, role, verdict, why)
        self._triage["runs"].append(run)
        setup, flags = self._subject.setup, self._subject.report.flags
        is_named = setup["tool_parser"] or setup["reasoning_parser"]
        is_stock = not any(flag.endswith("plugin") for flag in flags)
        is_theirs = role == "reported" and "stand_in" not in self._triage
        if lacks_parser and is_named and is_stock and is_theirs:
            message = why.partition(" It has: ")[0]
            self._triage["findings"].append(
                {"kind": "unknown_parser", "cause": "setup", "message": message, "remedy": None}
            )
