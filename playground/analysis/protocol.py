"""Faults that a client can see in the deltas alone, with no other parser to compare with."""

from collections import Counter
from collections.abc import Iterator

from playground.analysis.arguments import argument_faults
from playground.analysis.differences import streamed
from playground.analysis.faults import Fault, last_step
from playground.model.messages import ParseResult
from playground.model.trace import Trace, is_servers_trace

_OWN_IDS = "Give each call an id of your own before you answer it."


def protocol_faults(trace: Trace, ours: ParseResult | None) -> Iterator[Fault]:
    """Our own parse, where there is one, tells which of them the model wrote."""
    last_steps: dict[int, int] = {}
    yield from _identity_faults(trace, last_steps, ours)
    if "failure" not in trace or trace["message"]["finish_reason"] is not None:
        yield from argument_faults(trace, last_steps, ours)
        yield from _finish_faults(trace)


def _identity_faults(
    trace: Trace, last_steps: dict[int, int], ours: ParseResult | None
) -> Iterator[Fault]:
    """Also notes each call's last step."""
    ids: set[str] = set()
    # In some formats the model writes the ids.
    written = Counter(
        call["id"] for call in (ours["tool_calls"] + ours["unfinished"] if ours else ())
    )
    sent: dict[tuple[int, str], int] = {}
    expected = 0
    for number, step in enumerate(trace["steps"]):
        delta = step.get("delta")
        if not (delta and "tool_calls" in delta):
            continue
        for call in delta["tool_calls"]:
            index, first = call["index"], call["index"] not in last_steps
            if first and index != expected:
                sentence = f"A new call has index {index}, where {expected} was due."
                yield Fault("skipped_index", sentence, number)
            last_steps[index] = number
            if not (first or "id" in call or "name" in call.get("function", ())):
                continue
            expected = max(expected, index + 1)
            for key, value in (
                ("id", call.get("id")),
                ("name", call.get("function", {}).get("name")),
            ):
                times = sent[index, key] = sent.get((index, key), 0) + bool(value)
                if first and not value:
                    sentence = f"The first delta of call {index} has no {key}."
                    yield Fault(f"missing_{key}", sentence, number)
                elif value and times == 2:
                    sentence = f"The {key} of call {index} is sent again, and clients join the two."
                    yield Fault(f"repeated_{key}", sentence, number)
            if first and (call_id := call.get("id")):
                if call_id in ids:
                    sentence = f"Call {index} has an earlier call's id, {call_id!r}."
                    fault = Fault("repeated_id", sentence, number)
                    is_the_models = written[call_id] > 1
                    yield fault._replace(cause="model", remedy=_OWN_IDS) if is_the_models else fault
                ids.add(call_id)


def _finish_faults(trace: Trace) -> Iterator[Fault]:
    if trace["finish_reason"] == "length":
        due, why = ["length"], "the output was cut off"
    elif streamed(trace)["tool_calls"]:
        # Servers differ on how a call ends when the request named the tool.
        is_named = isinstance(trace.get("tool_choice"), dict)
        due, why = ["tool_calls", *["stop"] * is_named], "a call was sent"
    else:
        due, why = ["stop"], "no call was sent"
    if is_servers_trace(trace):
        due.append("content_filter")
    reason, step = trace["message"]["finish_reason"], last_step(trace)
    if reason is None and not is_servers_trace(trace):
        yield Fault("missing_finish_reason", "The stream ends with no finish reason.", step)
    elif reason is None:
        remedy = "Capture the stream to its end. If this is all of it, look in the server's log."
        yield Fault("missing_finish_reason", "No finish reason arrives.", step, "setup", remedy)
    elif reason not in due:
        yield Fault("wrong_finish_reason", f"The finish reason is {reason}, although {why}.", step)
