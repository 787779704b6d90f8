"""A run's files. For a whole bug report, the Markdown is a reply to it."""

from collections.abc import Iterator

from playground import exports
from playground.model.errors import InputError, NoOutputError
from playground.model.trace import Trace
from playground.service.replies import ExportedFile, ExportReply
from playground.service.requests import Caller, ExportRequest, TriageRequest
from playground.service.runs import trace_source


def export_source(request: ExportRequest, caller: Caller) -> Iterator[ExportReply]:
    kinds = [request.kind] if request.kind else exports.KINDS
    run, why_not = None, ""
    try:
        run = trace_source(request.source, request.settings, fixes="markdown" in kinds)
    except NoOutputError as error:
        why_not = str(error)
    for kind in kinds:
        if kind == "markdown" and (run is None or run.get("report")):
            file = _reply(request, caller)
        else:
            file = _file(run, kind) if run else {"error": why_not}
        notes, failure = (run["notes"], run.get("failure")) if run else ([], None)
        yield {"kind": kind, "file": file, "notes": notes, "failure": failure}


def _file(run: Trace, kind: str) -> ExportedFile:
    try:
        name, text = exports.export(run, kind)
    except InputError as error:
        return {"error": str(error)}
    return {"name": name, "text": text}


def _reply(request: ExportRequest, caller: Caller) -> ExportedFile:
    from playground.service.triage.triage import triage

    *_, answer = filter(None, triage(TriageRequest(request.source, request.settings), caller))
    return {"name": "reply.md", "text": answer["reply"]}
