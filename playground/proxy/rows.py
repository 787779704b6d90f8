"""What is told of each reply: on the terminal, with `--json`, and in the page's list."""

from datetime import datetime
from typing import TypedDict

from playground.model.trace import Finding, Trace
from playground.proxy.capture import Facts
from playground.proxy.keys import masked

# The trace has them all.
_MOST_FINDINGS = 20
_LONGEST_NAME = 200


class Row(TypedDict):
    number: int
    # When the request came, in ISO 8601.
    time: str
    route: str
    model: str | None
    status: int | None
    verdict: str
    summary: str
    findings: list[Finding]
    no_tokens: str | None
    file: str | None
    file_error: str | None


def unchecked_row(facts: Facts, summary: str) -> Row:
    return {
        "number": facts.number,
        "time": datetime.fromtimestamp(facts.began).astimezone().isoformat(timespec="seconds"),
        "route": masked(facts.path, facts.keys)[:_LONGEST_NAME],
        "model": None,
        "status": facts.status,
        "verdict": "unchecked",
        "summary": summary,
        "findings": [],
        "no_tokens": None,
        "file": None,
        "file_error": None,
    }


def row_of(facts: Facts, model: str | None, trace: Trace, no_tokens: str | None) -> Row:
    return {
        **unchecked_row(facts, trace["summary"]),
        "model": model and model[:_LONGEST_NAME],
        "verdict": trace["verdict"],
        "findings": trace["findings"][:_MOST_FINDINGS],
        "no_tokens": no_tokens,
    }
