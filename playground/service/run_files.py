"""A run that was downloaded from the page's history, as described in docs/page.md."""

import json
import re
from dataclasses import asdict, replace

from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.requests import RunRequest, TriageRequest, read

_VERSION = 1
_DAMAGED = "This is a run from the history, but it is cut off or damaged."
_SKIPPING = {"auto": None, "yes": True, "no": False}


def with_run_opened(request: RunRequest) -> RunRequest:
    """If the source is a run's file: its text, and its settings where none are asked for."""
    if request.settings.raw or not re.match(r'\s*\{\s*"chunkscope_run":', request.source):
        return request
    source, settings = _read_run(request.source)
    usual = asdict(Settings())
    asked = {key: value for key, value in asdict(request.settings).items() if value != usual[key]}
    if asked.get("engine", settings.engine) != settings.engine:
        settings = replace(settings, tool_parser=None, reasoning_parser=None)
    return RunRequest(source, replace(settings, **asked))


def with_report_opened(request: TriageRequest) -> TriageRequest:
    """A run's engine and cuts only chose what the stepper showed. `report` has the corrections."""
    source, settings = with_run_opened(RunRequest(request.source, request.settings))
    report = None if source is request.source else json.loads(request.source).get("report")
    if not report:
        return request._replace(source=source, settings=settings)
    try:
        saved = {key: value for key, value in json.loads(report).items() if isinstance(value, str)}
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise InputError(_DAMAGED) from None
    asked = request.settings
    settings = replace(
        settings,
        engine=saved.get("engine", asked.engine)
        if asked.engine == Settings.engine
        else asked.engine,
        tool_parser=asked.tool_parser or saved.get("tool_parser"),
        reasoning_parser=asked.reasoning_parser or saved.get("reasoning_parser"),
        chunking=asked.chunking,
        reparse=asked.reparse,
    )
    return TriageRequest(source, settings, request.model or saved.get("model"), request.install)


def _read_run(text: str) -> RunRequest:
    try:
        run = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(_DAMAGED) from None
    if run["chunkscope_run"] != _VERSION:
        raise InputError(f"This run is not of version {_VERSION}, which this release reads.")
    fields = {key: run[key] for key in asdict(Settings()) if key in run}
    if fields.get("format") == "own":
        fields["format"] = run.get("definition", "")
    try:
        fields["skip_special_tokens"] = _SKIPPING[run.get("skip_special_tokens", "auto")]
        return read(RunRequest, {"source": run.get("source", ""), **fields})
    except (KeyError, TypeError, InputError):
        raise InputError(_DAMAGED) from None
