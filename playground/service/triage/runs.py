"""A run on a real engine, as a triage lists it."""

from dataclasses import asdict

from playground.model.engine import Engine
from playground.model.trace import Trace, chunks_of
from playground.service.requests import RunRequest
from playground.service.triage.replies import Run
from playground.service.triage.subject import Subject

_SHOWN = ("tool_parser", "reasoning_parser", "chunking")
# A reconstructed output cannot take these from the report.
_OF_A_GUESS = ("format", "tools", "raw")


def traced(subject: Subject, ran: RunRequest, release: Engine, role: str, trace: Trace) -> Run:
    lead = trace["leading_finding"]
    step = None if lead is None else trace["findings"][lead]["step"]
    run: Run = {
        **untraced(subject, ran, release, role, trace["verdict"], trace["summary"]),
        "findings": trace["findings"],
        "leading_finding": lead,
        "message": trace["message"],
        "step": step,
        "chunk": None if step is None else [*chunks_of(trace), None][step],
    }
    if not subject.raw_text:
        run["source"] = ran.source
        run["settings"] |= {key: getattr(ran.settings, key) for key in _OF_A_GUESS}
    return run


def untraced(
    subject: Subject, ran: RunRequest, release: Engine, role: str, verdict: str, summary: str
) -> Run:
    settings = {
        key: value for key, value in asdict(ran.settings).items() if key in _SHOWN and value
    }
    if subject.raw_text and ran.source is not subject.source:
        settings["reparse"] = True
    return Run(
        roles=[role],
        engine=release.key,
        label=release.label,
        verdict=verdict,
        summary=summary,
        findings=[],
        leading_finding=None,
        message=None,
        step=None,
        chunk=None,
        settings={"engine": release.key, **settings},
    )
