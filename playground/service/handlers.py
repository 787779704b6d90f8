"""Each operation's way from its request to its reply.

What only one of them needs is imported on use, so that `chunkscope parse` does not wait for it.
"""

import time
from collections.abc import Generator, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar, cast

from playground.engines import registry
from playground.engines.host.config import time_limit
from playground.inputs import files
from playground.service import replies, requests, runs
from playground.service.requests import Caller

if TYPE_CHECKING:
    from playground.live.session import LiveReply
    from playground.service.audit_reports import AuditReply
    from playground.service.bisection_report import BisectReply
    from playground.service.triage.replies import TriageReply

Reply = TypeVar("Reply")
Stream = Generator[Reply, None, None]

_SECONDS_BETWEEN_REPORTS = 0.1


def parse(request: requests.RunRequest, _: Caller) -> replies.ParseReply:
    message, notes = runs.parse_source(*request)
    return {"message": message, "notes": notes}


def trace(request: requests.RunRequest, _: Caller) -> replies.TraceReply:
    return {"trace": runs.trace_source(*request, fixes=True)}


def trace_in_parts(request: requests.RunRequest, _: Caller) -> Stream[replies.TracePart]:
    from playground.service import parts

    yield from parts.trace_in_parts(*request)


def detect(request: requests.RunRequest, _: Caller) -> replies.DetectReply:
    ranking, notes = runs.detect_source(*request)
    detections = [cast(replies.Detection, each.to_dict()) for each in ranking]
    return {"detections": detections, "notes": list(notes)}


def compare(request: requests.CompareRequest, _: Caller) -> replies.Comparison:
    from playground.service.investigations import compare_sources

    return compare_sources(*request)


def verdicts(request: requests.RunRequest, _: Caller) -> Stream[replies.VerdictReply]:
    from playground.service.verdicts import verdicts

    with closing(verdicts(*request)) as found:
        for verdict in found:
            yield {"verdict": verdict}


def judge(request: requests.RunRequest, _: Caller) -> Stream[replies.JudgeReply]:
    from playground.service.verdicts import judge

    yield from judge(*request)


def hunt(request: requests.HuntRequest, caller: Caller) -> Stream[replies.HuntReply]:
    from playground.service.investigations import hunt_source

    source, settings, budget, inside_markers = request
    if budget is None:
        budget = time_limit()
    elif caller is not Caller.OPERATOR:
        budget = min(budget, time_limit())
    due = 0.0
    for report in hunt_source(source, settings, budget=budget, inside_markers=inside_markers):
        if report.done or time.monotonic() >= due:
            yield {"report": report}
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS


def bisect(request: requests.BisectRequest, caller: Caller) -> Stream["BisectReply"]:
    from playground.service.bisection import bisect

    with closing(bisect(request, caller)) as reports:
        for report in reports:
            yield {"report": report}


def triage(request: requests.TriageRequest, caller: Caller) -> Stream["TriageReply"]:
    from playground.service.triage.triage import triage

    with closing(triage(request, caller)) as answers:
        for answer in answers:
            yield {"triage": answer} if answer else {}


def check(request: requests.CheckRequest, _: Caller) -> Stream[replies.CaseReply]:
    from playground.service.cases import check_cases

    yield from check_cases(*request)


def audit(request: requests.AuditRequest, _: Caller) -> "Stream[AuditReply]":
    from playground.service.audits import audit_formats

    yield from audit_formats(request)


def export(request: requests.ExportRequest, caller: Caller) -> Stream[replies.ExportReply]:
    from playground.service.exporting import export_source

    yield from export_source(request, caller)


def live(request: requests.StreamRequest, caller: Caller) -> "Stream[LiveReply]":
    from playground.live import session

    settings = request.settings
    if (settings.chat_template or "").strip():
        from playground.service.templates import apply_template

        settings = apply_template(settings).settings
    yield from session.stream(request.live, settings, public=caller is Caller.PUBLIC)


def infer(request: requests.InferRequest, _: Caller) -> replies.InferReply:
    from playground.service.templates import infer_format

    return infer_format(*request)


def grammar(request: requests.GrammarRequest, _: Caller) -> replies.GrammarReply:
    from playground.service.grammar import grammar_text, notes_on

    reply: replies.GrammarReply = {"grammar": grammar_text(**request._asdict())}
    if notes := notes_on(request.tools):
        reply["notes"] = notes
    return reply


def learn(request: requests.LearnRequest, _: Caller) -> Mapping[str, object]:
    from playground.service.learn import learn_view

    return learn_view(request)


def decode(request: requests.DecodeRequest, _: Caller) -> replies.DecodeReply:
    return {"text": files.decode(request.data, repr(request.name) if request.name else "The file")}


def redact(request: requests.RedactRequest, _: Caller) -> replies.RedactReply:
    from playground.service.redaction import redact

    return redact(request)


def catalog(_: requests.EmptyRequest, caller: Caller) -> Mapping[str, object]:
    from playground.service.catalog import catalog

    return catalog(public=caller is Caller.PUBLIC)


def engines(_: requests.EmptyRequest, __: Caller) -> replies.EnginesReply:
    return {"engines": [engine.status() for engine in registry.with_installed_releases()]}


def releases(request: requests.ReleasesRequest, caller: Caller) -> replies.ReleasesReply:
    from playground.service.releases import list_releases

    return list_releases(registry.get(request.engine), caller)


def install(request: requests.InstallRequest, caller: Caller) -> Stream[replies.InstallReply]:
    from playground.service.releases import install

    for sentence in install(registry.get(request.engine), caller, force=request.force):
        yield {"progress": sentence}


def remove(request: requests.RemoveRequest, _: Caller) -> Stream[replies.InstallReply]:
    from playground.service.releases import remove

    for sentence in remove(registry.get(request.engine), every_release=request.every_release):
        yield {"progress": sentence}
