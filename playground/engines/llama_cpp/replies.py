"""llama-server's replies, as deltas and messages."""

from collections.abc import Mapping
from typing import Any

from playground.model.messages import AssistantMessage, CallDelta, Delta, assemble

_LONGEST_ERROR = 300


def delta_of(sent: Mapping[str, Any]) -> Delta:
    delta: Delta = {}
    if sent.get("reasoning_content"):
        delta["reasoning"] = sent["reasoning_content"]
    if sent.get("content"):
        delta["content"] = sent["content"]
    if calls := sent.get("tool_calls"):
        delta["tool_calls"] = [_call_of(call, index) for index, call in enumerate(calls)]
    return delta


def message_of(choice: Mapping[str, Any]) -> AssistantMessage:
    message = assemble([delta_of(choice["message"])], choice["finish_reason"])
    for call in message["tool_calls"]:
        del call["index"]
    return message


def maybe_error(event: Mapping[str, Any]) -> str | None:
    """In the middle of a stream, older builds send an error's fields bare."""
    if "error" not in event and "message" not in event:
        return None
    error = event.get("error", event)
    said = " ".join(str(error.get("message") if isinstance(error, Mapping) else error).split())
    return said[:_LONGEST_ERROR] + "…" * (len(said) > _LONGEST_ERROR)


def _call_of(sent: Mapping[str, Any], index: int) -> CallDelta:
    call: CallDelta = {"index": sent.get("index", index), "function": sent.get("function", {})}
    if sent.get("id"):
        call["id"] = sent["id"]
    if sent.get("type"):
        call["type"] = sent["type"]
    return call
