"""What went wrong in a run, each fault as a plain sentence that is tied to a step and a cause."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.analysis.blame import Damage
from playground.analysis.client_text import client_text_faults
from playground.analysis.differences import differences, maybe_stream_difference, ran_to_its_end
from playground.analysis.faults import Fault, last_step
from playground.analysis.holding import holding_notes
from playground.analysis.merging import merged
from playground.analysis.output import UNFINISHED_KINDS, forced_json_findings, output_findings
from playground.analysis.protocol import protocol_faults
from playground.analysis.reference import has_reference, our_result, reference_faults
from playground.analysis.served import compare_with_ours
from playground.analysis.setup import maybe_request_fault, maybe_wrong_parser
from playground.analysis.verdict import add_verdict
from playground.model.engine import Engine
from playground.model.messages import ParseResult
from playground.model.recording import Recording
from playground.model.tool_choice import JSON_ARGUMENTS, JSON_CALLS
from playground.model.trace import DEPARTURE, SERVER, Finding, Trace


class _Checked(NamedTuple):
    # The most telling first.
    findings: list[Finding]
    # Why the engine cannot be judged, if it cannot.
    doubt: str | None = None
    # Its result was held against our own parse.
    compared: bool = False
    # Its non-streaming result is not ours either, so that is no way around a fault.
    is_wrong_whole: bool = False


def add_findings(
    trace: Trace,
    recording: Recording,
    engine: Engine | None,
    doubt: str | None = None,
    unmarked: str | None = None,
) -> None:
    """Add the findings and the verdict. With no engine, the trace is of a server's deltas.

    Findings that already have a cause are about the paste, and stay. The rest are replaced.
    `doubt` is a reason that the caller has for not calling the run sound. `unmarked` is as in
    a `Paste`.
    """
    of_the_paste = [finding for finding in trace["findings"] if "cause" in finding]
    if engine:
        checked = _check_run(trace, recording, engine)
    elif trace["engine"]["name"] == SERVER:
        checked = _check_served(trace, recording)
    else:
        checked = _check_deltas(trace, recording, doubt)
    if unmarked:
        checked = _without_what_is_left_out(checked, unmarked)
    findings = merged(trace, of_the_paste, checked.findings)
    for finding in findings:
        if finding["cause"] == "parser" and not finding["remedy"]:
            finding["remedy"] = _remedy(trace, finding, engine, checked.is_wrong_whole)
    trace["compared"] = checked.compared
    title = "The built-in parser" if not engine or engine.capabilities.reference else engine.title
    failure = trace.get("failure")
    departure = failure["message"] if failure and failure["kind"] == DEPARTURE else None
    add_verdict(trace, findings, title, departure or checked.doubt or doubt)


def _without_what_is_left_out(checked: _Checked, unmarked: str) -> _Checked:
    """Nobody is at fault for the markers that an error does not quote."""
    kept = ("crash", *(("unknown_tool", "schema_violation") if unmarked == "call" else ()))
    doubt = f"The error quotes only the {unmarked}, so no parser is checked."
    return _Checked([each for each in checked.findings if each["kind"] in kept], doubt)


def _check_deltas(trace: Trace, recording: Recording, why: str | None) -> _Checked:
    faults = [*client_text_faults(trace, recording), *protocol_faults(trace, None)]
    why = why or "To check what it did, capture the model's raw output."
    doubt = f"No fault shows in these deltas, but a server had already parsed them. {why}"
    return _Checked(_findings(trace, faults), doubt)


def _check_served(trace: Trace, recording: Recording) -> _Checked:
    ours, faults, doubt, caveat = compare_with_ours(trace, recording)
    if doubt:
        return _Checked(_findings(trace, faults), doubt)
    of_the_output = _diagnose(trace, recording)
    faults, doubt = _shift_blame(
        trace, faults, Damage(of_the_output, recording, ours), "the server"
    )
    if not trace["message"]["finish_reason"]:
        of_the_output = _without_what_the_end_explains(of_the_output, trace)
    return _Checked(of_the_output + _findings(trace, faults), doubt or caveat, compared=True)


def _without_what_the_end_explains(findings: list[Finding], trace: Trace) -> list[Finding]:
    """A stream that broke off does not show that the model would have left its call open."""
    blames = {(each["kind"], each.get("cause")) for each in trace["findings"]}
    kinds = UNFINISHED_KINDS if ("server_error", "parser") in blames else {"unclosed"}
    return [each for each in findings if each["kind"] not in kinds]


def _check_run(trace: Trace, recording: Recording, engine: Engine) -> _Checked:
    if fault := maybe_request_fault(trace, recording):
        return _Checked(_findings(trace, [fault, *_failure(trace)]))
    if engine.capabilities.reference:
        of_the_output, faults = _diagnose(trace, recording), _own_faults(trace, trace["result"])
        return _Checked(of_the_output + _findings(trace, faults), compared=True)
    as_run = Recording.behind(trace, recording.format)._replace(
        detected=recording.detected, readings=recording.readings
    )
    if not has_reference(as_run, engine):
        return _check_foreign_parser(trace, recording, engine, our_result(as_run, engine))
    of_the_output = _diagnose(trace, recording)
    ours = our_result(as_run, engine)
    faults = _own_faults(trace, ours)
    if ran_to_its_end(trace):
        faults += _against_ours(trace, as_run, ours, faults)
        trace["notes"] += holding_notes(trace, as_run, engine.title)
    faults, doubt = _shift_blame(trace, faults, Damage(of_the_output, as_run, ours), engine.title)
    if stand_in := trace.get("stand_in"):
        doubt = stand_in
        faults = [
            f._replace(cause="setup", remedy=doubt) if f.cause == "parser" else f for f in faults
        ]
    is_wrong_whole = bool(trace["result"] and any(differences(trace["result"], ours)))
    return _Checked(of_the_output + _findings(trace, faults), doubt, True, is_wrong_whole)


def _check_foreign_parser(
    trace: Trace, recording: Recording, engine: Engine, ours: ParseResult
) -> _Checked:
    """The output may be sound in a format that we lack, unless the user or its calls say which."""
    is_known = ours["tool_calls"] or not recording.detected
    of_the_output = _diagnose(trace, recording) if is_known else []
    wrong = maybe_wrong_parser(trace, recording, engine, ours)
    if trace["message"]["tool_calls"] and not ours["tool_calls"]:
        of_the_output = []
    faults, _ = _shift_blame(
        trace, _own_faults(trace, None), Damage(of_the_output, recording, ours), engine.title
    )
    doubt = (
        f"This parser is not one for {recording.format.name}, so its result is not held against "
        "ours, and leaked markers and lost input go unreported."
    )
    trace["notes"].append(doubt)
    leading = _findings(trace, [wrong] if wrong else [])
    return _Checked(leading + of_the_output + _findings(trace, faults), doubt)


def _diagnose(trace: Trace, recording: Recording) -> list[Finding]:
    if {JSON_CALLS, JSON_ARGUMENTS} & set(trace.get("call_rules", ())):
        # The request made the model write bare JSON, so its format's markers are not missed.
        return forced_json_findings(trace, Recording.behind(trace, recording.format))
    findings, notes = output_findings(trace, recording)
    trace["notes"] += [note for note in notes if note not in trace["notes"]]
    return findings


def _own_faults(trace: Trace, ours: ParseResult | None) -> list[Fault]:
    """Those that show without a second parser."""
    differs = maybe_stream_difference(trace)
    return [*_failure(trace), *([differs] if differs else []), *protocol_faults(trace, ours)]


def _failure(trace: Trace) -> Iterator[Fault]:
    if (failure := trace.get("failure")) and failure["kind"] != DEPARTURE:
        step = last_step(trace) if failure["step"] is None else failure["step"]
        yield Fault(failure["kind"], failure["message"], step)


def _against_ours(
    trace: Trace, recording: Recording, ours: ParseResult, known: list[Fault]
) -> list[Fault]:
    """Where the engine's own parse already shows the wrong value, once is enough."""
    shown = {("unexpected_result", f.step, f.call) for f in known if f.kind == "stream_differs"}
    found = reference_faults(trace, recording.format, ours)
    return [fault for fault in found if (fault.kind, fault.step, fault.call) not in shown]


def _shift_blame(
    trace: Trace, faults: list[Fault], damage: Damage, title: str
) -> tuple[list[Fault], str | None]:
    """What follows from damage is the model's. If our stream lacks it, the engine is in doubt."""
    doubt = None
    if any(
        damage.explains(f) and not damage.shows_in_our_stream(f, trace["result"]) for f in faults
    ):
        doubt = f"Such output has no one right parse, so what {title} did is not judged."
    return [f._replace(cause="model") if damage.explains(f) else f for f in faults], doubt


def _remedy(trace: Trace, finding: Finding, engine: Engine | None, is_wrong_whole: bool) -> str:
    if trace["engine"]["name"] == SERVER:
        return "Choose that server's engine, to replay these tokens and see the step inside it."
    if not trace["result"] and "failure" not in trace:
        return "Capture the model's raw output, and replay it on that server's parser."
    report = "Export this run as a test, and report it."
    if engine and engine.is_an_old_release():
        report = "Bisect the releases, to see whether a later one has fixed it."
    is_only_streamed = finding["kind"] == "stream_differs" and not is_wrong_whole
    return f"{report} Meanwhile, try without streaming." if is_only_streamed else report


def _findings(trace: Trace, faults: list[Fault]) -> list[Finding]:
    return [fault.finding(trace) for fault in faults]
