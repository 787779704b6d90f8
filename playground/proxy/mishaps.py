"""What only the proxy saw go wrong, such as an error's status or a broken connection."""

from typing import NamedTuple

from playground.analysis.verdict import add_verdict
from playground.engines import client
from playground.inputs.forms.stream_errors import is_of_a_parser, undecided
from playground.inputs.recordings import make_recording
from playground.model.settings import Settings
from playground.model.trace import Cause, Finding, Trace, is_servers_trace
from playground.proxy.bodies import error_words
from playground.proxy.capture import Ending, Facts

_FIRST_REDIRECT, _FIRST_SERVER_ERROR = 300, 500
_DOUBT = "The parser is not judged on this reply."


class Mishap(NamedTuple):
    kind: str
    cause: Cause
    message: str
    remedy: str | None = None
    # The reply stops early, which is neither the model's fault nor the parser's.
    cuts: bool = False


def is_an_error(facts: Facts) -> bool:
    return (facts.status or 0) >= _FIRST_REDIRECT


def has_an_error(trace: Trace) -> bool:
    return any(finding["kind"] == "server_error" for finding in trace["findings"])


def of_the_status(status: int, text: str) -> list[Mishap]:
    said = error_words(text)
    message = f"The server answered {status}{': ' * bool(said)}{said}"
    message += "." * (not message.endswith((".", "…")))
    if status < _FIRST_SERVER_ERROR:
        return [Mishap("server_error", "setup", message)]
    if is_of_a_parser(said):
        return [Mishap(f.kind, "setup", f.message, f.remedy) for f in undecided(message)]
    return [Mishap("server_error", "parser", message, "Look for the cause in the server's log.")]


def maybe_of_the_ending(facts: Facts, trace: Trace | None) -> Mishap | None:
    """A client may hang up as soon as it has the finish reason, and nothing is lost by that."""
    words = facts.ending.value
    if facts.ending is Ending.UNREACHED:
        remedy = "Check --upstream, and that the server is running."
        return Mishap("server_error", "setup", f"{words}: {facts.cause}.", remedy)
    if facts.ending is Ending.BROKEN:
        remedy = "Look for the cause in the server's log."
        return Mishap("server_error", "parser", f"{words}.", remedy, cuts=True)
    if facts.ending is Ending.WHOLE or (trace and _has_its_finish_reason(trace)):
        return None
    return Mishap("damaged_capture", "setup", f"{words}.", cuts=True)


def _has_its_finish_reason(trace: Trace) -> bool:
    kinds = {finding["kind"] for finding in trace["findings"]}
    is_cut = kinds & {"missing_finish_reason", "damaged_capture"}
    return bool(trace["message"]["finish_reason"]) and not is_cut


def maybe_of_the_server(served: Trace) -> Mishap | None:
    """For the run of the same tokens on an engine, which knows nothing of the server's deltas."""
    if served["verdict"] != "faulty" or not is_servers_trace(served):
        return None
    lead = served["findings"][served["leading_finding"] or 0]
    if lead["kind"] == "server_error":
        return None  # That run has it too.
    return Mishap("server_error", "parser", f"Its own reply was wrong. {lead['message']}")


def not_checked(why: str, what: str = "The reply was") -> Mishap:
    return Mishap("damaged_capture", "setup", f"{what} not checked. {why}")


def empty_trace(tools: str | None) -> Trace:
    """For a reply that has no output to step through."""
    trace = client.record_deltas((), None, make_recording("", Settings(tools=tools)))
    trace["notes"] = []
    return trace


def _follows_from_a_cut(finding: Finding, last_step: int, end: int) -> bool:
    if finding["kind"] in ("damaged_capture", "server_error"):
        return finding["kind"] == "damaged_capture"
    return finding["step"] == last_step or (finding["cause"], finding["end"]) == ("setup", end)


def add_mishaps(trace: Trace, mishaps: list[Mishap], doubt: str = _DOUBT) -> None:
    """They lead, and the verdict is never `sound`."""
    last = len(trace["steps"]) - 1
    end = trace["steps"][last]["end"]
    found = trace["findings"]
    if (lead := trace.get("leading_finding")) is not None:
        found = [found[lead], *found[:lead], *found[lead + 1 :]]
    if any(mishap.cuts for mishap in mishaps):
        found = [each for each in found if not _follows_from_a_cut(each, last, end)]
    added: list[Finding] = [
        {
            "kind": mishap.kind,
            "message": mishap.message,
            "step": last,
            "start": end,
            "end": end,
            "cause": mishap.cause,
            "remedy": mishap.remedy,
        }
        for mishap in mishaps
    ]
    add_verdict(trace, [*added, *found], "The engine", doubt)
    if mishaps and mishaps[0].kind == "damaged_capture" and trace["verdict"] == "unchecked":
        trace["summary"] = mishaps[0].message  # Nobody is at fault for a limit, or for leaving.
