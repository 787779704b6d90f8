"""The findings of a paste and those of its run, as one list."""

from playground.analysis.output import UNFINISHED_KINDS
from playground.model.trace import Finding, Trace, is_servers_trace

# These are the set-up's only when events may have been left out of the capture.
_OF_AN_EXCERPT = (
    "missing_start",
    "missing_end",
    "sequence_gap",
    "unopened_block",
    "unclosed_block",
    "skipped_index",
    "done_differs",
    "wrong_finish_reason",
)
_OF_STOPPING_SHORT = ("missing_finish_reason", "invalid_arguments")
# Faults of the set-up that leave the rest of a run as trustworthy as it was.
_HARMLESS = (
    "unchecked_schema",
    "missing_finish_reason",
    *_OF_AN_EXCERPT,
    "template_mismatch",
    "template_refuses",
    "template_drops_tools",
    "template_drops_calls",
    "template_encodes_twice",
)


def merged(trace: Trace, of_the_paste: list[Finding], of_the_run: list[Finding]) -> list[Finding]:
    """The most telling first."""
    findings = _together(trace, of_the_paste, of_the_run)
    # Our own words on a broken output say more than a server's error about it.
    findings.sort(key=lambda each: (each["kind"], each["cause"]) == ("server_error", "model"))
    _blame_the_setup(findings, is_reported="report" in trace)
    return findings


def _together(
    trace: Trace, of_the_paste: list[Finding], of_the_run: list[Finding]
) -> list[Finding]:
    """The paste has its API's own words for a fault. That it is an excerpt is the least of them."""
    said = {(each["kind"], each["step"]) for each in of_the_paste}
    endings = {kind for kind, _ in said if kind.endswith("_finish_reason")}
    new = [f for f in of_the_run if f["kind"] not in endings and (f["kind"], f["step"]) not in said]
    if is_servers_trace(trace) and any(kind == "server_error" for kind, _ in said):
        # The error is why the stream stops short, so nothing is missing from the capture.
        new = [f for f in new if not (f["cause"] == "setup" and f["kind"] in _OF_STOPPING_SHORT)]
    minor = [f for f in of_the_paste if f["cause"] == "setup" and f["kind"] in _OF_AN_EXCERPT]
    return [*(each for each in of_the_paste if each not in minor), *new, *minor]


def _blame_the_setup(findings: list[Finding], *, is_reported: bool) -> None:
    """Once the text was captured or read wrongly, nothing else can be held against anyone."""
    root = next((f for f in findings if f["cause"] == "setup" and f["kind"] not in _HARMLESS), None)
    if root is None:
        return
    # What a reporter left out of an output does not spoil the part before it.
    gap = root["start"] if is_reported and root["kind"] == "damaged_capture" else 0
    shown = [f for f in findings if f["cause"] == "model" and f["end"] < gap and _is_final(f)]
    findings.sort(key=lambda finding: (finding not in shown, finding is not root))
    for finding in findings[len(shown) :]:
        if finding["cause"] != "setup" and finding["kind"] not in ("crash", "server_error"):
            finding["cause"], finding["remedy"] = "setup", root["remedy"]


def _is_final(finding: Finding) -> bool:
    return finding["kind"] not in (*UNFINISHED_KINDS, "missing_closer", "server_error")
