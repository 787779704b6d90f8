"""Faults that show when an engine's stream is held against our own parse of the same text."""

from collections.abc import Iterator

from parsers.inspection import Format, all_formats, is_format_name
from playground.analysis.differences import Difference, differences, step_of, step_that_sent
from playground.analysis.faults import Fault, last_step
from playground.model.engine import Engine
from playground.model.json_values import is_json_object
from playground.model.messages import TEXT_FIELDS, ParseResult, result_of
from playground.model.recording import Recording
from playground.model.tool_choice import CALLS_AS_CONTENT
from playground.model.trace import Trace


def our_result(recording: Recording, engine: Engine | None) -> ParseResult:
    """What the engine should have given. Without a reasoning parser, reasoning is content.

    `recording` names the parsers that ran.
    """
    if engine and engine.capabilities.named_parsers and not recording.reasoning_parser:
        format = recording.format.without_thinking
        recording = recording._replace(format=format, starts_in_reasoning=False)
    return result_of(recording.reference_parse())


def has_reference(recording: Recording, engine: Engine | None) -> bool:
    """Whether the parser that ran is one for the format."""
    if not (engine and engine.capabilities.named_parsers):
        return True
    format = recording.format
    # Where their own format names no parser, only the user knows which one serves it.
    is_users_word = not is_format_name(format.name) and not engine.reads(format)
    if engine.has_plugin() and not recording.detected and recording.tool_parser:
        known = any(engine.is_parser_for(each, recording.tool_parser) for each in all_formats())
        is_users_word |= not known
    return is_users_word or engine.is_parser_for(format, recording.tool_parser)


def reference_faults(trace: Trace, format: Format, ours: ParseResult) -> Iterator[Fault]:
    if CALLS_AS_CONTENT in trace.get("call_rules", ()):
        # With its tool parser off, each engine leaves other markers in the content.
        ours = {**ours, "content": trace["message"]["content"]}
    leaks = dict(_leaks(trace, format, ours))
    yield from leaks.values()
    cut_off = list(_cut_off_calls(trace, ours))
    yield from cut_off
    # What was sent of a call that never finished is no fault in itself.
    calls = trace["message"]["tool_calls"]
    if ours["unfinished"]:
        names = {call["name"] for call in ours["unfinished"]}
        kept = [c for c in calls if c["name"] not in names or is_json_object(c["arguments"])]
        calls = calls[: len(ours["tool_calls"])] if cut_off else kept
    seen = set(leaks)
    for difference in differences({**trace["message"], "tool_calls": calls}, ours):
        if difference.field not in seen:
            seen.add(difference.field)
            yield _disagreement(trace, difference)


def _leaks(trace: Trace, format: Format, ours: ParseResult) -> Iterator[tuple[str, Fault]]:
    """The first marker in each text that ours does not have there."""
    markers = [m for m in format.literals if m in format.tokens or (m[0] == "<" and len(m) > 2)]
    for field in TEXT_FIELDS:
        text, expected = trace["message"][field] or "", ours[field] or ""
        leaked = [
            (text.rfind(m) if m in expected else text.find(m), m)
            for m in markers
            if text.count(m) > expected.count(m)
        ]
        if leaked:
            position, marker = min(leaked)
            step = step_that_sent(trace, field, None, position)
            sentence = f"The marker {marker} leaked into the {field}."
            yield field, Fault("marker_leaked", sentence, step)


def _cut_off_calls(trace: Trace, ours: ParseResult) -> Iterator[Fault]:
    message = trace["message"]
    extra = message["tool_calls"][len(ours["tool_calls"]) :]
    cut_off = any(diagnostic["kind"] == "cut_off_call" for diagnostic in ours["diagnostics"])
    if (
        cut_off
        and extra
        and (is_json_object(extra[-1]["arguments"]) or message["finish_reason"] == "tool_calls")
    ):
        sentence = (
            f"The output ends inside call {extra[-1]['index']}, but it is presented as finished."
        )
        yield Fault("cut_off_finished", sentence, last_step(trace))


def _disagreement(trace: Trace, difference: Difference) -> Fault:
    step, call = step_of(trace, difference, 0), difference.call_with_other_arguments
    if not difference.stops_short(0):
        sent, read = difference.shown(0), difference.shown(1)
        sentence = f"For {difference.part}, it sent {sent} where our parser reads {read}."
        return Fault("unexpected_result", sentence, step, call=call)
    if difference.field == "name":
        return Fault("input_lost", f"The call to {difference.shown(1)} was never sent.", step)
    lost = difference.texts[1][difference.at[1] :]
    shown = repr(lost[:40]) + "…" * (len(lost) > 40)
    sentence = f"{shown} in {difference.part} was lost or never flushed."
    return Fault("input_lost", sentence, step, call=call)
