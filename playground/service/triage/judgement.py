"""What one output can be held to show. A report seldom has all of it, as the model wrote it."""

import re

from playground.analysis.flags import SetupFinding
from playground.analysis.verdict import OF_EITHER
from playground.model.messages import AssistantMessage
from playground.model.trace import Cause, Finding, Trace, is_client_trace, is_servers_trace
from playground.service.triage.subject import Subject

# These say that something could not be checked, which is not the fault that was reported.
ASIDES = ("missing_finish_reason", "unchecked_schema", "no_schema")
# These are about what the reporter pasted, and not about what the server did.
OF_THE_PASTE = ("damaged_capture", "partial_quote", "unknown_dialect")
_CUT_OFF = ("cut_off_call", "cut_off_marker", "unclosed")
_LONGEST_SHOWN = 120
_SAYS_IT_STOPPED = re.compile(
    r"(?i)\b(?:cut.off|truncat|incomplete|unfinished|token limit|stop(?:s|ped)\b|ends (?:in|af))"
    r"""|\b(?:finish|done).reason["'`]? ?(?:[:=]|is|was) ?["'`]?(?:length|stop)"""
)


def judge(subject: Subject, trace: Trace, flags: list[SetupFinding]) -> tuple[Cause | None, str]:
    """With no cause, the sentences say what the output shows, or are empty if it shows nothing."""
    findings, number = trace["findings"], trace["leading_finding"]
    lead = None if number is None else findings[number]
    if not lead or lead["kind"] in ASIDES:
        return None, ""
    if lead["kind"] in OF_THE_PASTE:
        return None, _of_a_part(findings, lead)
    if generic := _maybe_generic(subject, trace):
        return None, generic
    if doubt := _maybe_doubt(subject, trace, lead):
        return None, f"{lead['message']} {doubt}"
    is_parsed = is_client_trace(trace)
    if is_parsed and lead["kind"] in OF_EITHER:
        return None, f"{lead['message']} The model may have written that, or the parser made it."
    if lead["kind"] == "call_as_content" and not flags:
        if lead["cause"] == "setup" and subject.setup["tool_parser"]:
            return None, lead["message"]
        if lead["cause"] == "model" and not (subject.setup["tool_parser"] or trace["tools"]):
            return None, f"{lead['message']} Whether a marker was due depends on the request."
    return lead["cause"], trace["summary"]


def _maybe_doubt(subject: Subject, trace: Trace, lead: Finding) -> str | None:
    """What the report would have to say, before this finding could be held against anyone."""
    is_said = not subject.is_report or _SAYS_IT_STOPPED.search(subject.report.text)
    if lead["kind"] in _CUT_OFF and not (is_said or is_servers_trace(trace)):
        return "Nothing says that the model stopped there, so the report may have only its start."
    usage = subject.engine.usage if subject.engine else None
    is_refused = (lead["kind"], lead["cause"]) == ("server_error", "parser") and trace["text"]
    if is_refused and usage and usage.checks_schemas and not trace["tools"]:
        return (
            "The output that it quotes is well-formed, but this server also refuses a call that "
            "breaks its tool's schema, and the tools are not known."
        )
    return None


def _of_a_part(findings: list[Finding], lead: Finding) -> str:
    errors = [each for each in findings if each["kind"] == "server_error"]
    said = [each["message"] for each in errors if each["message"] not in lead["message"]]
    if all(each["kind"] in (*ASIDES, *OF_THE_PASTE, "server_error") for each in findings) and said:
        return " ".join(
            [*said, lead["message"], "That part is well-formed, so suspect the parser."]
        )
    return " ".join([*said, lead["message"]])


def _maybe_generic(subject: Subject, trace: Trace) -> str | None:
    usage = subject.engine.usage if subject.engine else None
    sign = usage.generic_call if usage else None
    return (
        f"{sign.message} {sign.remedy}" if sign and re.match(sign.pattern, trace["text"]) else None
    )


def what_came(message: AssistantMessage) -> str:
    """A server's reply in a sentence."""
    calls = [f"{call['name']} with {short(call['arguments'])}" for call in message["tool_calls"]]
    if calls:
        more = f", and {len(calls) - 1} more" * (len(calls) > 1)
        return f"The client got a call to {calls[0]}{more}."
    if message["content"]:
        return "The client got content and no call."
    return f"The client got {'only reasoning' if message['reasoning'] else 'an empty reply'}."


def short(arguments: str) -> str:
    line = " ".join(arguments[:_LONGEST_SHOWN].splitlines())
    return line + "…" * (len(arguments) > _LONGEST_SHOWN) or "no arguments"
