"""What a paste showed of itself, put into the trace that was made from it."""

from playground.inputs.paste import Paste, PasteFinding
from playground.model.recording import Recording
from playground.model.trace import Finding, Trace, is_servers_trace


def add_what_the_paste_showed(trace: Trace, paste: Paste, recording: Recording) -> None:
    if paste.captures > 1:
        trace["captures"] = paste.captures
    if paste.report:
        trace["report"] = True
    if paste.prompt is not None:
        trace["prompt"] = paste.prompt
    last = len(trace["steps"]) - 1
    for found in paste.findings:
        if found.step is None:
            # A bad capture spoils the run from its start, and a server's error comes at its end.
            step = 0 if found.cause == "setup" else last
        elif is_servers_trace(trace) and found.step < last:
            step = found.step
        else:
            continue  # It is about a delta that this run does not show.
        trace["findings"].append(_finding(trace, _blamed(found, recording), step))


def _blamed(found: PasteFinding, recording: Recording) -> PasteFinding:
    if found.cause:
        return found
    # A value of unknown type, for want of tools, is no reason for a server to fail.
    faults = (each for each in recording.diagnosis().findings if each.kind != "no_schema")
    if fault := next(faults, None):
        return found._replace(cause="model", remedy=fault.remedy)
    remedy = "The output that it quotes is well-formed, so report it with that output."
    return found._replace(cause="parser", remedy=remedy)


def _finding(trace: Trace, found: PasteFinding, step: int) -> Finding:
    steps = trace["steps"]
    return {
        "kind": found.kind,
        "message": found.message,
        "step": step,
        "start": steps[step - 1]["end"] if step else 0,
        "end": steps[step]["end"],
        "cause": found.cause or "parser",
        "remedy": found.remedy,
    }
