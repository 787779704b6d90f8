"""An audit's replies. docs/audit.md describes a report's keys."""

from collections import Counter
from collections.abc import Collection
from typing import NotRequired, TypedDict

from parsers.inspection import Format
from playground.analysis.audit.auditing import Audit, Result, Standing
from playground.analysis.audit.grouping import Group
from playground.analysis.differences import differences
from playground.model.messages import Expected, Tool
from playground.model.trace import chunks_of


class SmallCase(TypedDict):
    """As `check` reads it."""

    id: str
    format: object
    output: str
    chunks: list[str]
    tools: list[Tool]
    starts_in_reasoning: bool
    expected: Expected


class GroupReport(TypedDict):
    cause: str
    # Those of the small case's finding.
    kind: str
    message: str
    count: int
    shrunk: bool
    # False if the case fails in the same way with the tools that are inferred from it.
    needs_tools: bool
    case: SmallCase


class CaseResult(TypedDict):
    name: str
    output: str
    standing: Standing
    message: str


class FormatReport(TypedDict):
    format: str
    cases: int
    # These five add up to `cases`.
    passed: int
    failed: int
    known: int
    unchecked: int
    unsupported: int
    failures: list[GroupReport]
    known_failures: list[GroupReport]
    # Why cases were unchecked or unsupported, and how many.
    reasons: dict[str, int]
    # Known failures that pass.
    now_passing: list[str]
    against: NotRequired["Comparison"]


class Comparison(TypedDict):
    # The other engine's own count.
    passed: int
    # Cases that only one of the two passes, while the other fails.
    fixed: int
    broken: int
    # Both fail, and the client gets another message.
    changed: int
    # The other engine passes them, and this one has no verdict.
    lost: int
    fixes: list[GroupReport]
    reasons: dict[str, int]


class Report(TypedDict):
    summary: FormatReport
    results: list[CaseResult]


class Start(TypedDict):
    # Of the engine, and of any other that it is held against.
    versions: list[str]
    formats: list[str]


class Progress(TypedDict):
    format: str
    # `None` while failures are shrunk.
    done: int | None
    cases: int


class AuditReply(TypedDict, total=False):
    """Each has one key. `start` comes first, and there is a `report` for each of its formats."""

    start: Start
    progress: Progress
    report: Report


_NO_VERDICT = ("unchecked", "unsupported")


def report_of(format: Format, audit: Audit, known: Collection[str]) -> Report:
    results = audit.results
    counts = Counter(result.standing for result in results)
    summary: FormatReport = {
        "format": format.name,
        "cases": len(results),
        "passed": counts["passed"],
        "failed": counts["failed"],
        "known": counts["known"],
        "unchecked": counts["unchecked"],
        "unsupported": counts["unsupported"],
        "failures": [_group(format, group) for group in audit.failures],
        "known_failures": [_group(format, group) for group in audit.known_failures],
        "reasons": Counter(r.outcome.message for r in results if r.standing in _NO_VERDICT),
        "now_passing": [
            _name(format, r) for r in results if r.standing == "passed" and r.name in known
        ],
    }
    if results[0].other:
        summary["against"] = _comparison(format, audit)
    listed: list[CaseResult] = [
        {
            "name": _name(format, result),
            "output": result.case.text,
            "standing": result.standing,
            "message": result.outcome.message,
        }
        for result in results
    ]
    return {"summary": summary, "results": listed}


def _name(format: Format, result: Result) -> str:
    return f"{format.name}::{result.name}"


def _comparison(format: Format, audit: Audit) -> Comparison:
    pairs = [(result.outcome, result.other) for result in audit.results if result.other]
    counts = Counter((here.status, there.status) for here, there in pairs)
    return {
        "passed": sum(there.status == "passed" for _, there in pairs),
        "fixed": counts["passed", "failed"],
        "broken": counts["failed", "passed"],
        "changed": sum(
            any(differences(here.trace["message"], there.trace["message"]))
            for here, there in pairs
            if here.trace and there.trace
        ),
        "lost": counts["unchecked", "passed"] + counts["unsupported", "passed"],
        "fixes": [_group(format, group) for group in audit.fixes],
        "reasons": Counter(there.message for _, there in pairs if there.status in _NO_VERDICT),
    }


def _group(format: Format, group: Group) -> GroupReport:
    case, trace = group.case, group.outcome.trace
    assert trace
    return {
        "cause": group.cause,
        "kind": group.outcome.kind,
        "message": group.outcome.message,
        "count": len(group.members),
        "shrunk": group.shrunk,
        "needs_tools": group.needs_tools,
        "case": {
            "id": f"{format.name}: {group.cause}",
            "format": format.definition or format.name,
            "output": case.text,
            "chunks": chunks_of(trace),
            "tools": case.tools,
            "starts_in_reasoning": case.starts_in_reasoning,
            "expected": case.expected,
        },
    }
