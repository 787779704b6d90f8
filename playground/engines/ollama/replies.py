"""Ollama's own chat replies, in the terms of its Chat Completions endpoint.

That endpoint is a thin layer over these replies. It drops the text of an error in a stream, though,
and older releases cannot be told through it whether to think.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from playground.model.messages import AssistantMessage, CallDelta, Delta

Event = Mapping[str, Any]


def delta_of(event: Event, number: int) -> Delta:
    """`number` is the event's place in its reply."""
    message = event.get("message", {})
    delta: Delta = {}
    if message.get("thinking"):
        delta["reasoning"] = message["thinking"]
    if message.get("content"):
        delta["content"] = message["content"]
    if calls := message.get("tool_calls"):
        delta["tool_calls"] = [_call(call, f"call_{number}_{n}") for n, call in enumerate(calls)]
    return delta


def finish_reason(events: Sequence[Event]) -> str:
    """Once a call was sent it is `tool_calls`, even if the output was cut off."""
    has_calls = any(event.get("message", {}).get("tool_calls") for event in events)
    return "tool_calls" if has_calls else events[-1]["done_reason"]


def message_of(event: Event) -> AssistantMessage:
    delta = delta_of(event, 0)
    return {
        "reasoning": delta.get("reasoning"),
        "content": delta.get("content"),
        "tool_calls": [
            {
                "id": call["id"],
                "name": call["function"]["name"],
                "arguments": call["function"]["arguments"],
            }
            for call in delta.get("tool_calls", ())
        ],
        "finish_reason": finish_reason([event]),
    }


def _call(call: Event, spare_id: str) -> CallDelta:
    """Older releases make a call's id only in that layer."""
    function = call["function"]
    arguments = json.dumps(function.get("arguments"), ensure_ascii=False, separators=(",", ":"))
    return {
        "index": function.get("index", 0),
        "id": call.get("id") or spare_id,
        "type": "function",
        "function": {"name": function.get("name", ""), "arguments": arguments},
    }
