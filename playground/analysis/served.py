"""A real server's deltas, held against our own parse of the tokens that it listed."""

from typing import NamedTuple, cast

from parsers.inspection import UNSHARED, tools_for
from playground.analysis.client_text import client_text_faults
from playground.analysis.differences import differences, ran_to_its_end
from playground.analysis.faults import Fault
from playground.analysis.protocol import protocol_faults
from playground.analysis.reference import reference_faults
from playground.model.messages import ParseResult, Tool, result_of
from playground.model.recording import Recording
from playground.model.trace import Trace

_NO_TYPES = (
    "The server sent the values that the model wrote. Give the request's tools, to check their "
    "types too."
)


class Comparison(NamedTuple):
    ours: ParseResult
    faults: list[Fault]
    # Why the two cannot be compared, if they cannot.
    doubt: str | None = None
    # What the comparison leaves unchecked.
    caveat: str | None = None


def compare_with_ours(trace: Trace, recording: Recording) -> Comparison:
    """The server's flags are unknown, so what it sent has to tell which parsers it runs."""
    sent, ours = trace["message"], result_of(recording.reference_parse())
    if doubt := _maybe_doubt(trace, recording, ours):
        faults = [*client_text_faults(trace, recording), *protocol_faults(trace, None)]
        return Comparison(ours, faults, doubt)
    of_its_flags = [f for f in client_text_faults(trace, recording) if f.cause == "setup"]
    if any(fault.kind == "call_as_content" for fault in of_its_flags):
        return Comparison(ours, of_its_flags)
    caveat = None
    if typed := _maybe_typed_as_sent(trace, recording, ours):
        recording, ours, caveat = typed, result_of(typed.reference_parse()), _NO_TYPES
    thought = (ours["reasoning"] or "").strip()
    if thought and not sent["reasoning"] and thought in (sent["content"] or ""):
        plain = recording._replace(
            format=recording.format.without_thinking, starts_in_reasoning=False
        )
        ours = result_of(plain.reference_parse())
        return Comparison(ours, _faults(trace, plain, ours) or of_its_flags, caveat=caveat)
    if thought and not sent["reasoning"]:
        trace["notes"].append("The server sent none of the reasoning, as some are told to.")
        ours = {**ours, "reasoning": None}
    return Comparison(ours, _faults(trace, recording, ours), caveat=caveat)


def _maybe_typed_as_sent(trace: Trace, recording: Recording, ours: ParseResult) -> Recording | None:
    """In some formats a value's type comes from the tools, which the server had and we may lack."""
    if recording.tools:
        return None
    try:
        tools = tools_for(trace["message"]["tool_calls"], recording.format)
    except ValueError:
        return None
    typed = recording._replace(tools=cast(list[Tool], tools), readings=UNSHARED)
    is_untyped = any(diagnostic["kind"] == "no_schema" for diagnostic in ours["diagnostics"])
    differs = any(differences(ours, result_of(typed.reference_parse())))
    return typed if tools and (is_untyped or differs) else None


def _faults(trace: Trace, recording: Recording, ours: ParseResult) -> list[Fault]:
    against = reference_faults(trace, recording.format, ours) if ran_to_its_end(trace) else ()
    return [*against, *protocol_faults(trace, ours)]


def _maybe_doubt(trace: Trace, recording: Recording, ours: ParseResult) -> str | None:
    calls, read = trace["message"]["tool_calls"], ours["tool_calls"] + ours["unfinished"]
    if recording.tool_choice == "none" and read:
        return "Servers differ on what they do with a call when tool_choice is none."
    if recording.parallel_tool_calls is False and len(read) > 1:
        return "Servers differ on what they do with further calls when parallel_tool_calls is off."
    has_thought = (trace["message"]["reasoning"] or "").strip()
    is_a_guess = recording.detected or recording.starts_in_reasoning is None
    if has_thought and not ours["reasoning"] and is_a_guess:
        return (
            "The server sent reasoning, but its tokens show no thinking block. Name the format "
            "and say whether the prompt opens one, or give the chat template."
        )
    if calls and not read:
        return (
            f"The server read a call in this output and {recording.format.name} reads none, so the "
            "two are not compared. Name the model's format, or give its chat template."
        )
    return None
