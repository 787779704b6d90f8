"""A run's verdict and its summary: what went wrong, whose fault that is, and what to do."""

from playground.model.recording import Recording
from playground.model.trace import Finding, Trace, is_client_trace, is_servers_trace

ALL_CLEAR = "Nothing went wrong."
# Someone saw a fault, and a run without it, perhaps on another engine, does not disprove that.
_NOT_CLEARED = "No fault shows in this run, which does not clear the report."
_NO_CALL = "No call was found in this part of a bug report, which may not be the model's own text."
# It is about the server that made the capture, and not about an engine that replays its text.
_OF_THE_CAPTURE = "server_error"
# In a server's reply, the model may have written these, or the parser may have made them.
OF_EITHER = ("invalid_arguments", "schema_violation", "wrong_type")
_MOST_SUMMARISED = 3
BLAME = {"model": "The model is at fault.", "setup": "The set-up is at fault."}


def add_verdict(trace: Trace, findings: list[Finding], title: str, doubt: str | None) -> None:
    """`findings` come most telling first, and `doubt` says why the engine cannot be judged."""
    own = [f for f in findings if f["kind"] != _OF_THE_CAPTURE or is_servers_trace(trace)]
    of_parser = (each for each in own if each["cause"] == "parser")
    parser = min(of_parser, key=lambda finding: finding["step"], default=None)
    setup = next((each for each in own if each["cause"] == "setup"), None)
    lacks_a_call = "report" in trace and not trace["message"]["tool_calls"]
    lead: Finding | None
    if "failure" in trace and trace["failure"]["kind"] == "crash":
        verdict, lead = "failed", next(each for each in own if each["kind"] == "crash")
    elif parser:
        verdict, lead = "faulty", parser
    else:
        verdict = "unchecked" if setup or doubt or lacks_a_call else "sound"
        lead = next(iter(findings), None)
    trace["findings"] = sorted(findings, key=lambda finding: finding["step"])
    trace["verdict"] = verdict
    trace["leading_finding"] = trace["findings"].index(lead) if lead else None
    if lead is None:
        of_a_report = _NO_CALL if lacks_a_call else _NOT_CLEARED
        trace["summary"] = doubt or (of_a_report if "report" in trace else ALL_CLEAR)
        return
    reason = None
    if verdict == "unchecked" and lead["cause"] != "setup" and not is_client_trace(trace):
        reason = setup["message"] if setup else doubt
    sentences = [_blame(trace, lead, title), lead["message"], reason, lead["remedy"]]
    trace["summary"] = " ".join(filter(None, sentences))


def _blame(trace: Trace, finding: Finding, title: str) -> str:
    is_client = is_client_trace(trace)
    if finding["kind"] == "partial_quote":
        return "The server failed, but its error does not show whose fault that is."
    if finding["kind"] == "damaged_capture" and "report" in trace:
        return "The cause cannot be told from this."
    if finding["cause"] == "parser":
        is_a_servers = is_servers_trace(trace) or finding["kind"] == _OF_THE_CAPTURE
        return f"{'The server' if is_a_servers else title} is at fault."
    if is_client and "report" in trace and finding["kind"] in OF_EITHER:
        return "This reply alone does not show whose fault that is."
    if finding["cause"] == "model" and is_client:
        return "The model is probably at fault."
    return BLAME[finding["cause"]]


def summary_of_output(recording: Recording) -> str | None:
    """Of what is wrong with the text itself, with no run. `None` if nothing is."""
    lead = next(iter(recording.diagnosis().findings), None)
    return lead and " ".join(filter(None, [BLAME[lead.cause], lead.message, lead.remedy]))


def cause_label(finding: Finding) -> str:
    return f" ({finding['cause']})" if "cause" in finding else ""


def summary_of(trace: Trace) -> str:
    """A trace of the first release has none of its own."""
    if "summary" in trace:
        return trace["summary"]
    first = "".join(f"{finding['message']} " for finding in trace["findings"][:1])
    return f"{first}This trace was saved without a verdict. Run it again to get one."


def with_other_findings(summary: str, findings: list[Finding]) -> str:
    """For where the findings are not listed beside it."""
    messages = dict.fromkeys(finding["message"] for finding in findings)
    others = [message for message in messages if message not in summary]
    if not others:
        return summary
    more = len(others) - _MOST_SUMMARISED
    return " ".join(
        [summary, "Also:", *others[:_MOST_SUMMARISED], *[f"({more} more.)"] * (more > 0)]
    )
