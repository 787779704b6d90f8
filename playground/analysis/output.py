"""What the core's diagnosis finds in the model's output, tied to the steps of a run."""

from playground.analysis.compare import step_at
from playground.model.recording import Recording
from playground.model.trace import Finding, Trace

# Any output has one of these until it ends.
UNFINISHED_KINDS = frozenset(
    {
        "cut_off_call",
        "cut_off_marker",
        "empty_wrapper",
        "missing_closer",
        "unclosed",
        "unclosed_citation",
    }
)


def output_findings(trace: Trace, recording: Recording) -> tuple[list[Finding], list[str]]:
    """The findings, most telling first, and notes. They replace the parser's raw diagnostics."""
    review, reported = recording.diagnosis(), _reported_steps(trace)
    findings: list[Finding] = [
        {
            "kind": kind,
            "message": message,
            "step": reported.get((kind, start, end), step_at(trace, start + 1)),
            "start": start,
            "end": end,
            "cause": cause,
            "remedy": remedy,
        }
        for kind, message, start, end, cause, remedy in review.findings
    ]
    return findings, review.notes


def forced_json_findings(trace: Trace, recording: Recording) -> list[Finding]:
    """Only what the parser itself reports."""
    return [
        {
            "kind": kind,
            "message": message,
            "step": step_at(trace, start + 1),
            "start": start,
            "end": end,
            "cause": "model",
            "remedy": None,
        }
        for kind, message, start, end in recording.reference_parse().diagnostics
    ]


def findings_so_far(trace: Trace, recording: Recording) -> list[Finding]:
    """For a stream that is still growing, so that its not having ended is no fault."""
    growing = recording._replace(text=trace["text"], finish_reason="length")
    reported = _reported_steps(trace)
    found = [
        each
        for each in output_findings(trace, growing)[0]
        if each["kind"] not in UNFINISHED_KINDS or _key(each) in reported
    ]
    return sorted(found, key=lambda finding: finding["step"])


def _reported_steps(trace: Trace) -> dict[tuple[str, int, int], int]:
    return {_key(finding): finding["step"] for finding in trace["findings"]}


def _key(finding: Finding) -> tuple[str, int, int]:
    return finding["kind"], finding["start"], finding["end"]
