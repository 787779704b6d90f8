"""Arguments that are not JSON, or that break their tool's schema."""

import json
from collections.abc import Iterator
from contextlib import suppress

from playground.analysis.differences import streamed
from playground.analysis.faults import Fault, last_step
from playground.model.json_values import is_json_object
from playground.model.messages import Call, ParseResult
from playground.model.trace import Trace, is_client_trace, is_servers_trace

SEE_THE_RAW_OUTPUT = "Capture the model's raw output, to see whether the server changed it."
_FOLLOW_THE_SCHEMA = "Describe the argument better, or constrain decoding to the tool's schema."


def argument_faults(
    trace: Trace, last_steps: dict[int, int], ours: ParseResult | None
) -> Iterator[Fault]:
    whole, free_text = {}, custom_calls(trace)
    for position, call in enumerate(streamed(trace)["tool_calls"]):
        if call["index"] in free_text:
            continue
        if is_json_object(call["arguments"]):
            whole[position] = call
        else:
            yield _invalid(trace, call, last_steps[call["index"]])._replace(call=position)
    if whole and trace["tools"]:
        yield from _schema_faults(trace, whole, last_steps, ours)


def custom_calls(trace: Trace) -> set[int]:
    """The indexes of calls to custom tools, whose input is free text."""
    if not is_servers_trace(trace):
        return set()
    deltas = (step.get("delta", {}).get("tool_calls", ()) for step in trace["steps"])
    return {call["index"] for calls in deltas for call in calls if call.get("type") == "custom"}


def _invalid(trace: Trace, call: Call, step: int) -> Fault:
    text, reason = call["arguments"], trace["message"]["finish_reason"]
    what = "are not a JSON object" if text else "are empty, which is not JSON"
    fault = Fault("invalid_arguments", f"The arguments of call {call['index']} {what}.", step)
    if reason is None and is_servers_trace(trace):
        return fault._replace(cause="setup", remedy="Capture the stream to its end.")
    if not is_client_trace(trace):
        return fault
    if reason in ("length", "content_filter") and call == trace["message"]["tool_calls"][-1]:
        message = f"{fault.message} The output was cut off, with finish reason {reason}."
        remedy = "Raise max_tokens, so that the model can finish." if reason == "length" else None
        return fault._replace(message=message, cause="model", remedy=remedy)
    if text and not _is_sent_twice(text):
        return fault._replace(cause="model", remedy=SEE_THE_RAW_OUTPUT)
    return fault


def _is_sent_twice(text: str) -> bool:
    """A server that repeats arguments, or encodes them again, starts with a whole JSON value."""
    with suppress(ValueError, RecursionError):
        value, end = json.JSONDecoder().raw_decode(text.lstrip())
        return isinstance(value, str) or text.lstrip()[end:].lstrip().startswith("{")
    return False


def _schema_faults(
    trace: Trace, calls: dict[int, Call], last_steps: dict[int, int], ours: ParseResult | None
) -> Iterator[Fault]:
    from playground.analysis.schemas import SchemaChecker  # slow to import

    checker = SchemaChecker(trace["tools"] or [])
    read = dict(enumerate(ours["tool_calls"] if ours else ()))
    for position, call in calls.items():
        name = call["name"] or ""
        if not (violation := checker.maybe_violation(name, call["arguments"])):
            continue
        sentence = f"The arguments of call {call['index']} break the tool's schema: {violation}."
        fault = Fault("schema_violation", sentence, last_steps[call["index"]], call=position)
        written = read.get(position)
        is_the_models = ours is None or (
            written is not None
            and written["name"] == name
            and checker.maybe_violation(name, written["arguments"])
        )
        yield fault._replace(cause="model", remedy=_FOLLOW_THE_SCHEMA) if is_the_models else fault
    for name, why in checker.unchecked.items():
        sentence = f"Calls to {name!r} were not checked against its schema: {why}."
        remedy = "Correct or simplify the tool's schema."
        yield Fault("unchecked_schema", sentence, last_step(trace), "setup", remedy)
