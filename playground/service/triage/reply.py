"""A triage as a reply to the report, in Markdown."""

import re
from collections.abc import Iterator

from playground.exports.markdown import sections_of
from playground.exports.markdown_text import prose
from playground.model.secrets import without_secrets
from playground.model.trace import Trace
from playground.service.triage.replies import Run, Triage

# GitHub takes 65,536 characters in a comment.
_MOST_DETAIL = 50_000
# Between two words that are each set as code.
_WORD_GAP = re.compile(r"(?<![`\\])` `(?!`)")
_OUR_COMMAND = re.compile(r"(?<= )(`chunkscope [\w .@-]+`[,.]?)(?: |\Z)")
_NAMES = {"tool_parser": "tool parser", "reasoning_parser": "reasoning parser"}
_ROLES = {"reported": "yours", "newest": "the newest that was tried"}


def reply_to(triage: Triage, evidence: Trace | None) -> str:
    return without_secrets("\n\n".join(filter(None, _paragraphs(triage, evidence))) + "\n")


def _paragraphs(triage: Triage, evidence: Trace | None) -> Iterator[str]:
    summary = triage["summary"]
    said = summary.partition(" Still missing: ")[0].replace("the reporter's,", "yours,")
    yield _as_prose(said.replace("the reporter's", "your").replace("The reporter's", "Your"))
    stated = [f"{_NAMES.get(key, key)} {value}" for key, value in triage["setup"].items() if value]
    if stated:
        yield prose(f"This was read from the report: {', '.join(stated)}.")
    yield "\n".join(f"- {prose(_result(triage, run))}" for run in triage["runs"] if run["message"])
    # The findings of an output that settles nothing would hand out remedies all the same.
    outputs = [e for e in triage["outputs"] if e["capture"] == triage["chosen"] and e["cause"]]
    findings = [*triage["findings"], *(each for output in outputs for each in output["findings"])]
    others = {f["message"]: f["remedy"] or "" for f in findings if f["message"] not in summary}
    if others:
        yield "Also found:"
        yield "\n".join(f"- {prose(f'{said} {remedy}')}" for said, remedy in others.items())
    yield triage["ask"].strip()
    if evidence:
        yield from _details(evidence)


def _as_prose(sentences: str) -> str:
    parts = _OUR_COMMAND.split(sentences)
    parts[::2] = [_WORD_GAP.sub(" ", prose(each)) for each in parts[::2]]
    return " ".join(filter(None, parts))


def _result(triage: Triage, run: Run) -> str:
    roles = [_ROLES[role] for role in run["roles"]]
    if "stand_in" in triage and "reported" in run["roles"]:
        roles[0] = "the nearest to yours"
    step = f", from step {run['step'] + 1}" if run["step"] is not None else ""
    return f"{run['label']}, {' and '.join(roles)}: {run['verdict']}{step}."


def _details(trace: Trace) -> Iterator[str]:
    yield "<details>\n<summary>The failing case, and where it goes wrong</summary>"
    room = _MOST_DETAIL
    for name, body in sections_of(trace).items():
        if name not in ("Summary", "Notes"):
            yield f"#### {name}\n\n{body if len(body) <= room else 'It is too long for a comment.'}"
            room -= len(body) * (len(body) <= room)
    yield "</details>"
