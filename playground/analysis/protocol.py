"""Faults that a client can see in the deltas alone, with no other parser to compare with."""

from collections.abc import Iterator

from playground.analysis.differences import streamed
from playground.model.json_values import is_json_object
from playground.model.trace import Trace

# A kind, a sentence and a step.
Fault = tuple[str, str, int]


def protocol_faults(trace: Trace) -> Iterator[Fault]:
    last_steps: dict[int, int] = {}
    yield from _identity_faults(trace, last_steps)
    if "failure" not in trace or trace["message"]["finish_reason"] is not None:
        yield from _argument_faults(trace, last_steps)
        yield from _finish_faults(trace)


def _identity_faults(trace: Trace, last_steps: dict[int, int]) -> Iterator[Fault]:
    """Also notes each call's last step."""
    ids: set[str] = set()
    sent: dict[tuple[int, str], int] = {}
    expected = 0
    for number, step in enumerate(trace["steps"]):
        for call in step.get("delta", {}).get("tool_calls", ()):
            index, first = call["index"], call["index"] not in last_steps
            if first and index != expected:
                yield (
                    "skipped_index",
                    f"A new call has index {index}, where {expected} was due.",
                    number,
                )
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
                    yield f"missing_{key}", f"The first delta of call {index} has no {key}.", number
                elif value and times == 2:
                    sentence = f"The {key} of call {index} is sent again, and clients join the two."
                    yield f"repeated_{key}", sentence, number
            if first and (call_id := call.get("id")):
                if call_id in ids:
                    yield (
                        "repeated_id",
                        f"Call {index} has an earlier call's id, {call_id!r}.",
                        number,
                    )
                ids.add(call_id)


def _argument_faults(trace: Trace, last_steps: dict[int, int]) -> Iterator[Fault]:
    whole = []
    for call in streamed(trace)["tool_calls"]:
        if is_json_object(call["arguments"]):
            whole.append(call)
            continue
        what = "are not a JSON object" if call["arguments"] else "are empty, which is not JSON"
        yield (
            "invalid_arguments",
            f"The arguments of call {call['index']} {what}.",
            last_steps[call["index"]],
        )
    if not (whole and trace["tools"]):
        return
    from playground.analysis.schemas import SchemaChecker  # slow to import

    checker = SchemaChecker(trace["tools"])
    for call in whole:
        if violation := checker.maybe_violation(call["name"] or "", call["arguments"]):
            sentence = (
                f"The arguments of call {call['index']} break the tool's schema: {violation}."
            )
            yield "schema_violation", sentence, last_steps[call["index"]]
    for name, cause in checker.unchecked.items():
        yield (
            "unchecked_schema",
            f"Calls to {name!r} were not checked against its schema: {cause}.",
            len(trace["steps"]) - 1,
        )


def _finish_faults(trace: Trace) -> Iterator[Fault]:
    has_calls = bool(streamed(trace)["tool_calls"])
    if trace["finish_reason"] == "length":
        due, why = "length", "the output was cut off"
    else:
        due, why = ("tool_calls", "a call was sent") if has_calls else ("stop", "no call was sent")
    reason = trace["message"]["finish_reason"]
    if reason is None:
        yield "missing_finish_reason", "No finish reason arrives.", len(trace["steps"]) - 1
    elif reason != due:
        yield (
            "wrong_finish_reason",
            f"The finish reason is {reason}, although {why}.",
            len(trace["steps"]) - 1,
        )
