"""What the core's diagnosis finds in the model's output, tied to the steps of a run."""

from parsers import Diagnostic, StreamParser
from playground.analysis.compare import step_at
from playground.analysis.faults import last_step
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
    if review.findings and "spans" not in trace:
        reported = _steps_of_our_parser(trace, recording)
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


def _steps_of_our_parser(trace: Trace, recording: Recording) -> dict[tuple[str, int, int], int]:
    """Where it would have reported each diagnostic, had it been the engine."""
    parser = StreamParser(
        recording.format, tools=recording.tools, starts_in_reasoning=recording.starts_in_reasoning
    )
    steps = [*map(parser.feed, recording.chunks()), parser.finish(recording.finish_reason)]
    return {
        (event.kind, event.start, event.end): min(number, last_step(trace))
        for number, events in enumerate(steps)
        for event in events
        if isinstance(event, Diagnostic)
    }


def _key(finding: Finding) -> tuple[str, int, int]:
    return finding["kind"], finding["start"], finding["end"]
