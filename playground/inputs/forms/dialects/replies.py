"""The typed events of one reply, as a step each, with what they show of their protocol."""

import json

from playground.inputs.forms.dialects.stream import Typed
from playground.inputs.paste import PasteFinding, damaged_capture
from playground.model.json_values import is_json_object
from playground.model.messages import Delta, assemble

# A response's first and last events repeat the whole request.
_LONGEST_SHOWN = 2000
_IF_ALL = "If this is all of it, the server is at fault."


def shown(typed: Typed) -> str:
    """Its type comes first, so that cutting it short never loses that."""
    text = json.dumps(_as_sent({"type": None, **typed.data}, 8), ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"


def _as_sent(value: object, depth: int) -> object:
    """Without the names of an SDK's classes."""
    if isinstance(value, dict) and depth:
        return {k: _as_sent(v, depth - 1) for k, v in value.items() if k != "__type__"}
    if isinstance(value, list) and depth:
        return [_as_sent(each, depth - 1) for each in value]
    return value


def protocol_findings(
    events: list[Typed], deltas: tuple[Delta, ...], *, has_reason: bool, is_elided: bool
) -> list[PasteFinding]:
    """`is_elided` says that the paste marks lines as left out."""
    stream, breaches = events[0].stream, [b for event in events for b in event.breaches]
    has_gaps = is_elided or any(breach.kind == "sequence_gap" for breach in breaches)
    is_excerpt = has_gaps or not events[0].opens
    findings = [
        breach.finding(step, is_excerpt=is_excerpt)
        for step, event in enumerate(events)
        for breach in event.breaches
    ]
    if not events[0].opens:
        remedy = f"Capture the stream from its start. {_IF_ALL}"
        message = f"The stream does not begin with {stream.first}."
        findings.append(PasteFinding("missing_start", "setup", message, remedy, 0))
    if has_reason and not any(event.closes for event in events):
        remedy = f"Capture the stream to its end. {_IF_ALL}"
        message = f"The stream does not end with {stream.last[0]}."
        findings.append(PasteFinding("missing_end", "setup", message, remedy, len(events) - 1))
    calls = assemble(deltas, None)["tool_calls"] if is_excerpt else []
    if any(not c["name"] or (has_gaps and not is_json_object(c["arguments"])) for c in calls):
        message = "Some of a call's events are not in this capture."
        findings.append(damaged_capture(message, "Paste the whole stream."))
    return findings
