"""All of a triage that needs no real engine."""

import re
from collections.abc import Iterator
from dataclasses import replace

from playground.analysis.flags import Seen, SetupFinding, Started, flag_findings, signs_in
from playground.inputs.recordings import offer_of
from playground.inputs.reports.report import Fact, Place
from playground.model.errors import InputError
from playground.model.messages import Tool
from playground.model.model_names import formats_written_by
from playground.model.settings import AUTO
from playground.model.trace import Trace, is_client_trace, is_servers_trace
from playground.service.sources import make_recording
from playground.service.triage.errors import gist
from playground.service.triage.judgement import judge, short, what_came
from playground.service.triage.missing import ask_for, what_is_missing
from playground.service.triage.reconstruction import expected_calls
from playground.service.triage.replies import Found, Output, Triage, Where
from playground.service.triage.subject import MAX_OUTPUTS, Subject

_LONGEST_VALUE = 160
_OF_CALLS = re.compile(
    r"(?i)(?<![a-z-])(?:tools?(?![a-z])(?!.call.parser|.choice\b)|function.?call)|工具"
)
_OF_REASONING = re.compile(r"(?i)reason|think")


def first_triage(subject: Subject) -> Triage:
    """Its summary and its reply are still to be written."""
    report, trace = subject.report, subject.trace
    tools, notes = _tools(subject)
    if len(report.outputs) > MAX_OUTPUTS:
        notes.append(f"Of its {len(report.outputs):,} outputs, the first {MAX_OUTPUTS} are listed.")
    missing = list(what_is_missing(subject, tools))
    findings = list(_findings(subject, tools))
    triage = Triage(
        is_report=subject.is_report,
        summary="",
        cause=None,
        setup=subject.setup,
        tools=tools,
        outputs=[_output(subject, findings, *each) for each in subject.traces.items()],
        chosen=(subject.settings.capture or 1) if subject.traces else None,
        found=sorted(_found(subject, tools), key=lambda found: found["start"]),
        findings=findings,
        missing=missing,
        ask=ask_for(missing),
        runs=[],
        fixed_in=None,
        history=None,
        needed=[],
        test=None,
        reply="",
        notes=[*report.notes, *notes, *(trace["notes"] if trace and not subject.is_report else ())],
        running=None,
        done=False,
    )
    if report.text != subject.source:
        triage["text"] = report.text
    return triage


def _tools(subject: Subject) -> tuple[list[Tool] | None, list[str]]:
    if subject.trace or subject.settings.tools:
        return subject.trace["tools"] if subject.trace else offer_of(subject.settings.tools)[0], []
    try:
        return offer_of(subject.report.request and subject.report.request.value)[0], []
    except InputError as error:
        return None, [f"The report's tools could not be read. {error}"]


def _where(subject: Subject, place: Place) -> Where:
    line = subject.report.text.count("\n", 0, place.start) + 1
    return {"start": place.start, "end": place.end, "line": line}


def _output(subject: Subject, flags: list[SetupFinding], capture: int, run: Trace | str) -> Output:
    block = subject.report.outputs[capture - 1 if subject.is_report else 0]
    trace = None if isinstance(run, str) else run
    cause, said = judge(subject, trace, flags) if trace else (None, "")
    if trace and not cause and is_client_trace(trace):
        said = " ".join(filter(None, [what_came(trace["message"]), _wanted(subject), said]))
    return {
        "cause": cause,
        "shows": "" if cause else said,
        "capture": capture,
        "kind": block.kind,
        "label": block.label,
        "text": trace["text"] if trace else block.text,
        "format": trace["format"] if trace else None,
        "findings": trace["findings"] if trace else [],
        "summary": trace["summary"] if trace else str(run),
        **_where(subject, block.place),
    }


def _wanted(subject: Subject) -> str | None:
    for first, *_ in expected_calls(subject):
        return f"The report expects {first['name']} with {short(first['arguments'])}."
    return None


def _found(subject: Subject, tools: list[Tool] | None) -> Iterator[Found]:
    report = subject.report
    names = ", ".join(tool["function"]["name"] for tool in tools or ()) or "no tools"
    facts: list[tuple[str, Fact | None]] = [
        *report.setup.items(),
        ("command", report.command),
        ("template", report.template or report.template_file),
        ("request", report.request and report.request._replace(value=names)),
        *(("expected", Fact(each.text, each.place)) for each in report.expected[:MAX_OUTPUTS]),
        *(("error", Fact(gist(each.text), each.place)) for each in report.errors[:MAX_OUTPUTS]),
    ]
    for what, fact in facts:
        if fact:
            yield {"what": what, "value": _one_line(fact.value), **_where(subject, fact.place)}


def _one_line(text: str) -> str:
    line = " ".join(text[: 4 * _LONGEST_VALUE].split())
    return line[:_LONGEST_VALUE] + "…" * (len(line) > _LONGEST_VALUE)


def _findings(subject: Subject, tools: list[Tool] | None) -> Iterator[SetupFinding]:
    if not (engine := subject.engine):
        return
    setup, report = subject.setup, subject.report
    if subject.is_report or report.errors:
        yield from signs_in(report.text, engine)
    flags = report.flags if subject.has_whole_command else None
    parsers = setup["tool_parser"], setup["reasoning_parser"]
    written = formats_written_by(setup["model"] or "")
    seen = _seen(subject)._replace(wants_calls=_is_about_calls(report.text, tools))
    yield from flag_findings(Started(engine, setup["model"], *parsers, flags), written, seen)


def _is_about_calls(text: str, tools: list[Tool] | None) -> bool:
    """A title that speaks only of reasoning outweighs a mention of tools further down."""
    title = re.search(r"(?im)^(?:# |title:|\[bug\]).*", text[:1_000])
    if title and _OF_REASONING.search(title[0]) and not tools:
        text = title[0]
    return bool(tools or _OF_CALLS.search(text))


def _seen(subject: Subject) -> Seen:
    traces = (each for each in subject.traces.values() if not isinstance(each, str))
    sent = [each["message"] for each in traces if is_servers_trace(each)]
    seen = Seen(
        parsed_call=any(message["tool_calls"] for message in sent),
        parsed_reasoning=any(message["reasoning"] for message in sent),
    )
    if not (text := subject.raw_text):
        return seen
    settings = replace(subject.settings, format=AUTO, raw=True, capture=None, chunking="whole")
    recording = make_recording(text, settings)
    message = recording.reading().message
    # A bare or fenced call is what any model writes when it forgets its markers.
    is_marked = message.tool_calls and any(each in text for each in recording.format.tokens)
    format = recording.format if is_marked else None
    return seen._replace(format=format, thinks=bool(message.reasoning))
