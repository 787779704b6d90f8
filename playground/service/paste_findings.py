"""What a paste showed of itself, put into the trace that was made from it."""

from bisect import bisect_right
from operator import itemgetter

from playground.inputs.paste import Paste, PasteFinding
from playground.model.recording import Recording
from playground.model.trace import Finding, Trace, is_servers_trace
from playground.service.quoted_errors import blamed

_AT_THE_END = ("server_error", "partial_quote")


def add_what_the_paste_showed(trace: Trace, paste: Paste, recording: Recording) -> None:
    if paste.captures > 1:
        trace["captures"] = paste.captures
    if paste.report or (paste.trace and "report" in paste.trace):
        trace["report"] = True
    if paste.prompt is not None:
        trace["prompt"] = paste.prompt
    last = len(trace["steps"]) - 1
    for found in (each for given in paste.findings for each in blamed(given, recording)):
        if found.since:
            step = min(bisect_right(trace["steps"], found.since, key=itemgetter("end")), last)
        elif found.step is None:
            # A bad capture spoils the run from its start, and a server's error comes at its end.
            step = 0 if found.cause == "setup" and found.kind not in _AT_THE_END else last
        elif is_servers_trace(trace) and found.step < last:
            step = found.step
        else:
            continue  # It is about a delta that this run does not show.
        trace["findings"].append(_finding(trace, found, step))


def _finding(trace: Trace, found: PasteFinding, step: int) -> Finding:
    steps = trace["steps"]
    return {
        "kind": found.kind,
        "message": found.message,
        "step": step,
        "start": min(found.since, steps[step]["end"]) or (steps[step - 1]["end"] if step else 0),
        "end": steps[step]["end"],
        "cause": found.cause or "parser",
        "remedy": found.remedy,
    }
