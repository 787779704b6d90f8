"""Markup and calls in the text of deltas that a server has already parsed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from parsers import Message
from parsers.inspection import get_format, maybe_best_detection
from playground.analysis.arguments import custom_calls
from playground.analysis.differences import step_that_sent
from playground.analysis.faults import Fault
from playground.analysis.output import UNFINISHED_KINDS
from playground.model.markup import marker_pattern
from playground.model.messages import TextField
from playground.model.recording import Recording
from playground.model.trace import Trace

_SHOWN = 60
# Our parser drops what these are about, whereas this client was sent it.
_DROPPED = ("dropped", "stray_closer", "special_token")
_PLAIN_TAG = re.compile("</?([a-z]+)>")


def client_text_faults(trace: Trace, recording: Recording) -> Iterator[Fault]:
    """The most telling first."""
    yield from _content_faults(trace, recording)
    yield from _reasoning_faults(trace, recording)
    yield from _call_faults(trace)


def _content_faults(trace: Trace, recording: Recording) -> list[Fault]:
    content = trace["message"]["content"] or ""
    if not content:
        return []
    was_split = bool(trace["message"]["reasoning"])
    opened = not was_split and recording.prompt_opens_reasoning and _ends_thinking(recording)
    recording = recording._replace(text=content, starts_in_reasoning=opened)
    parsed = recording.reference_parse()
    faults = [f for f in _diagnosed(trace, recording, "content") if f.kind not in _DROPPED]
    marker = re.search(marker_pattern(), content)
    if marker and trace["message"]["tool_calls"] and faults and not parsed.tool_calls:
        # The server read calls in this output, so what is left of them is its own doing.
        return [_leak(trace, "content", marker)]
    is_well_formed = all(fault.kind in ("unknown_tool", "wrong_type") for fault in faults)
    if parsed.tool_calls and is_well_formed:
        faults.insert(0, _call_left(trace, recording, parsed, marker))
    elif parsed.tool_calls and faults[0].cause == "model":
        name = parsed.tool_calls[0].name
        message = f"The call to {name!r} reached the client as content."
        faults.append(faults[0]._replace(kind="call_as_content", message=message))
    is_markup = faults or (parsed.content or "").strip() != content.strip()
    if marker and is_markup and all(fault.kind != "marker_leaked" for fault in faults):
        leak = _leak(trace, "content", marker)
        if faults:
            leak = leak._replace(cause=faults[0].cause, remedy=faults[0].remedy)
        elif parsed.reasoning and not was_split:
            remedy = f"Start the server with a reasoning parser for {recording.format.name}."
            leak = leak._replace(cause="setup", remedy=remedy)
        faults.append(leak)
    return faults


def _ends_thinking(recording: Recording) -> bool:
    """A server that parses reasoning leaves content that starts after the block, not in it."""
    return bool(recording.format.thinking and recording.reference_parse().content) or bool(
        recording.reference_parse().tool_calls
    )


def _call_left(
    trace: Trace, recording: Recording, parsed: Message, marker: re.Match[str] | None
) -> Fault:
    name, format = parsed.tool_calls[0].name, recording.format.name
    step = step_that_sent(trace, "content", None, marker.start() if marker else 0)
    if recording.detected and not marker:
        message = f"The call to {name!r} reached the client as content, and has no marker."
        remedy = (
            "Check that the tools reach the model's own chat template. If this model writes "
            f"bare calls, start the server with a tool parser for {format}."
        )
        return Fault("call_as_content", message, step, "model", remedy)
    message = f"The call to {name!r} is well-formed {format}, but reached the client as content."
    if trace["message"]["tool_calls"]:
        return Fault("call_as_content", message, step)
    remedy = (
        f"The server's tool parser is off, or is for another format. Start it with one for "
        f'{format}, and send tools with a tool_choice other than "none".'
    )
    return Fault("call_as_content", message, step, "setup", remedy)


def _reasoning_faults(trace: Trace, recording: Recording) -> list[Fault]:
    message = trace["message"]
    reasoning = message["reasoning"] or ""
    marker = re.search(marker_pattern(), reasoning)
    # Thinking often drafts a call before it makes one.
    if not reasoning or (not marker and (message["content"] or message["tool_calls"])):
        return []
    if recording.detected and (best := maybe_best_detection(reasoning, tools=recording.tools)):
        recording = recording._replace(format=get_format(best.format))
    outside = recording._replace(text=reasoning, starts_in_reasoning=False)
    if marker and (calls := outside.reference_parse().tool_calls):
        sentence = f"The call to {calls[0].name!r} reached the client as reasoning."
        remedy = (
            "Turn thinking off for requests with tools, or use a reasoning parser that ends the "
            "thinking block at a call's opener."
        )
        step = step_that_sent(trace, "reasoning", None, marker.start())
        return [Fault("call_in_reasoning", sentence, step, "model", remedy)]
    inside = outside._replace(starts_in_reasoning=True)
    faults = [f for f in _diagnosed(trace, inside, "reasoning") if f.kind not in UNFINISHED_KINDS]
    if calls_inside := [fault for fault in faults if fault.kind == "call_in_reasoning"]:
        return calls_inside
    kept = (inside.reference_parse().reasoning or "").strip() == reasoning.strip()
    if marker and (faults or (recording.format.thinking and not kept)):
        return [_leak(trace, "reasoning", marker)]
    return []


def _diagnosed(trace: Trace, recording: Recording, field: TextField) -> list[Fault]:
    """Finding a step reads the whole trace, so only the first of each kind is reported."""
    first: dict[str, Fault] = {}
    for each in recording.diagnosis().findings:
        if each.kind not in first:
            step = step_that_sent(trace, field, None, each.start)
            first[each.kind] = Fault(each.kind, each.message, step, each.cause, each.remedy)
    return list(first.values())


def _leak(trace: Trace, field: TextField, marker: re.Match[str]) -> Fault:
    step = step_that_sent(trace, field, None, marker.start())
    return Fault("marker_leaked", f"The markup {marker[0]!r} leaked into the {field}.", step)


def _call_faults(trace: Trace) -> Iterator[Fault]:
    """The first of each kind."""
    first: dict[str, Fault] = {}
    for position, field, fault in _faults_in_calls(trace):
        if fault.kind not in first:
            first[fault.kind] = fault._replace(step=step_that_sent(trace, field, position, 0))
    yield from first.values()


def _faults_in_calls(trace: Trace) -> Iterator[tuple[int, str, Fault]]:
    offered = {tool["function"]["name"] for tool in trace["tools"] or ()}
    free_text = custom_calls(trace)
    for position, call in enumerate(trace["message"]["tool_calls"]):
        name, index = call["name"] or "", call["index"]
        if index in free_text:
            continue
        if name not in offered and re.search(f"{marker_pattern()}|[<>{{}}\n]", name):
            message = f"Markup leaked into the name of call {index}: {name[:_SHOWN]!r}."
            yield position, "name", Fault("marker_leaked", message, 0)
        elif name and offered and name not in offered:
            message = f"{name[:_SHOWN]!r} is not one of the tools that were offered."
            remedy = "Check the tools that were sent, or constrain decoding to their names."
            yield position, "name", Fault("unknown_tool", message, 0, "model", remedy)
        if marker := _maybe_marker_in_value(call["arguments"]):
            message = f"The markup {marker!r} leaked into the arguments of call {index}."
            yield position, "arguments", Fault("marker_in_value", message, 0)


def _maybe_marker_in_value(arguments: str) -> str | None:
    """A value may speak of a marker, but hardly starts or ends with one, or has two in a row."""
    marker = f"(?:{marker_pattern()})"
    swallowed = re.compile(rf"\A\s*+({marker})|({marker})\s*+(?:\Z|{marker})")
    for quoted in re.finditer(r'"(?:[^"\\]|\\.)*+"?', arguments):
        with suppress(ValueError):
            value = json.loads(quoted[0])
            if (found := swallowed.search(value)) and not _is_xml(found[1] or found[2], value):
                return found[1] or found[2]
    return None


def _is_xml(marker: str, value: str) -> bool:
    """Markers such as <response> and </s> are also everyday tags, which come in pairs."""
    tag = _PLAIN_TAG.fullmatch(marker)
    return bool(tag and f"</{tag[1]}>" in value and re.search(f"<{tag[1]}[ >]", value))
