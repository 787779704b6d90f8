"""A report with the user's corrections, and what our own parser makes of its outputs."""

import re
from dataclasses import replace
from typing import NamedTuple, cast, get_args

from playground.engines import registry
from playground.inputs.paste import choose
from playground.inputs.reports.contents import read_report
from playground.inputs.reports.reader import maybe_report
from playground.inputs.reports.report import Block, Place, Report, SetupKey
from playground.model import limits
from playground.model.engine import Engine
from playground.model.errors import InputError
from playground.model.settings import DEFAULT_ENGINE, Settings
from playground.model.trace import Trace, is_client_trace, is_servers_trace
from playground.service.requests import TriageRequest
from playground.service.runs import trace_source
from playground.service.sources import make_recording
from playground.service.triage.replies import Setup

# Each output is run, and a longer list is no help in choosing.
MAX_OUTPUTS = 20
# Of a command that was shortened, or that reads more flags from elsewhere.
_PARTIAL = re.compile(r"\.\.\.|…|\$\{?[A-Za-z_@]*(ARGS|FLAGS|OPTS|@)|--config\b|\\\s*\Z")


class Subject(NamedTuple):
    source: str
    report: Report
    is_report: bool
    setup: Setup
    # The usual release of the reporter's engine, or a copy that the user named in its place.
    engine: Engine | None
    # They choose the output, and run it on the built-in engine.
    settings: Settings
    # By capture: each output's run, or why it has none.
    traces: dict[int, Trace | str]

    @property
    def trace(self) -> Trace | None:
        """Of the chosen output."""
        found = self.traces.get(self.settings.capture or 1)
        return None if isinstance(found, str) else found

    @property
    def has_whole_command(self) -> bool:
        if not (command := self.report.command):
            return False
        before, after = (
            self.report.text[: command.place.start],
            self.report.text[command.place.end :],
        )
        is_cut_off = before.count("```") % 2 and not after.strip()
        return not (is_cut_off or _PARTIAL.search(command.value))

    @property
    def raw_text(self) -> str | None:
        """The model's own text, if the chosen output holds it.

        A server's reply does only if its markup came through as content, with nothing parsed.
        """
        if not (trace := self.trace):
            return None
        if not is_client_trace(trace):
            return trace["text"] or None
        message = trace["message"]
        leaked = any(finding["kind"] in _LEAKS for finding in trace["findings"])
        is_whole = not (message["tool_calls"] or message["reasoning"])
        return message["content"] if leaked and is_whole else None


_LEAKS = ("call_as_content", "marker_leaked", "missing_opener", "call_in_reasoning")


def read_subject(request: TriageRequest) -> Subject:
    source, settings = request.source, replace(request.settings, engine=DEFAULT_ENGINE)
    is_as_it_stands = settings.raw or limits.begins_as_trace(source)
    if not is_as_it_stands:
        limits.check_size(source, "The input")
    if found := None if is_as_it_stands else maybe_report(source):
        report, traces = found, _run_the_outputs(source, found, settings)
    else:
        report, traces = _read_alone(source, settings, is_as_it_stands)
    return Subject(source, report, bool(found), *_corrected(request, report), settings, traces)


def _run_the_outputs(source: str, report: Report, settings: Settings) -> dict[int, Trace | str]:
    make_recording("", replace(settings, capture=None, chunking=None))  # Refuses bad settings.
    traces: dict[int, Trace | str] = {}
    if report.outputs or settings.capture is not None:
        choose(report.outputs, settings.capture)
        listed = range(1, min(len(report.outputs), MAX_OUTPUTS) + 1)
        for capture in sorted({settings.capture or 1, *listed}):
            try:
                each = replace(settings, capture=capture)
                traces[capture] = trace_source(source, each, inspect=False)
            except InputError as error:
                traces[capture] = str(error)
    return traces


def _read_alone(
    source: str, settings: Settings, is_as_it_stands: bool
) -> tuple[Report, dict[int, Trace | str]]:
    """A capture or a log may still say which server made it. A model's own words do not."""
    try:
        trace = trace_source(source, settings, inspect=False)
    except InputError:
        if is_as_it_stands or not (report := read_report(source)).errors:
            raise
        return report._replace(outputs=()), {}
    is_captured = is_servers_trace(trace) or trace["chunking"] == "recorded"
    report = read_report(source) if is_captured and not is_as_it_stands else Report(source, {})
    whole = Block("output", source, Place(0, len(report.text)))
    return report._replace(outputs=(whole,)), {settings.capture or 1: trace}


def _corrected(request: TriageRequest, report: Report) -> tuple[Setup, Engine | None]:
    stated: dict[str, str] = {key: fact.value for key, fact in report.setup.items()}
    asked = request.settings
    engine = registry.maybe_get(stated.get("engine", ""))
    if asked.engine != DEFAULT_ENGINE:
        given = registry.get(asked.engine)
        if engine and engine.name != given.name:  # The version and the parsers were the other's.
            stated = {key: value for key, value in stated.items() if key == "model"}
        stated |= {"engine": given.name} | ({"version": given.version} if given.version else {})
        is_own = given.is_users_own() or given.has_plugin()
        engine = given if is_own else registry.get(given.name)
    corrections: dict[SetupKey, str | None] = {
        "model": request.model,
        "tool_parser": asked.tool_parser,
        "reasoning_parser": asked.reasoning_parser,
    }
    setup = {key: corrections.get(key) or stated.get(key) for key in get_args(SetupKey)}
    return cast(Setup, setup), engine
