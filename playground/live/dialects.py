"""Requests to the Messages and Responses APIs, made from those of Chat Completions.

Messages that are already in an API's own shape go as they are.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from playground.inputs.forms.deltas import calls_in
from playground.inputs.forms.dialects.stream import as_json, fields_of
from playground.live.transport import Body
from playground.model.messages import Tool
from playground.templates.prompts import content_text, with_arguments_read

Message = Mapping[str, Any]
# The least that the Messages API takes. It must also be below max_tokens.
_THINKING_BUDGET = 1024


def messages_request(
    body: Body, messages: Sequence[Message], tools: Sequence[Tool], thinking: bool | None
) -> Body:
    system = [content_text(each) for each in messages if each["role"] in ("system", "developer")]
    turns = [_turn(each) for each in messages if each["role"] not in ("system", "developer")]
    offered = [{**_about(tool), "input_schema": tool["function"]["parameters"]} for tool in tools]
    modes = {
        True: {"type": "enabled", "budget_tokens": _THINKING_BUDGET},
        False: {"type": "disabled"},
    }
    optional = {
        "system": "\n\n".join(system),
        "tools": offered,
        "thinking": thinking is not None and modes[thinking],
    }
    return body | {"messages": turns} | {key: value for key, value in optional.items() if value}


def responses_request(
    body: Body, messages: Sequence[Message], tools: Sequence[Tool], thinking: bool | None
) -> Body:
    """Tools are strict there by default, which would refuse most schemas."""
    offered = [{"type": "function", "strict": False, **tool["function"]} for tool in tools]
    efforts = {True: {"effort": "medium", "summary": "auto"}, False: {"effort": "none"}}
    optional = {"tools": offered, "reasoning": thinking is not None and efforts[thinking]}
    return {
        "model": body["model"],
        "stream": True,
        "store": False,
        "max_output_tokens": body["max_tokens"],
        "input": [item for each in messages for item in _items(each)],
    } | {key: value for key, value in optional.items() if value}


REQUESTS: dict[str, Callable[[Body, Sequence[Message], Sequence[Tool], bool | None], Body]] = {
    "messages": messages_request,
    "responses": responses_request,
}


def _about(tool: Tool) -> dict[str, object]:
    return {key: value for key, value in tool["function"].items() if key in ("name", "description")}


def _turn(message: Message) -> Message:
    text = content_text(message) if message["role"] == "tool" or calls_in(message) else ""
    if message["role"] == "tool":
        result = {
            "type": "tool_result",
            "tool_use_id": message.get("tool_call_id"),
            "content": text,
        }
        return {"role": "user", "content": [result]}
    if not calls_in(message):
        return message
    blocks: list[Message] = [{"type": "text", "text": text}] if text else []
    for call in calls_in(with_arguments_read(message)):
        function = fields_of(call.get("function"))
        named = {"id": call.get("id"), "name": function.get("name")}
        blocks.append({"type": "tool_use", **named, "input": function.get("arguments") or {}})
    return {"role": "assistant", "content": blocks}


def _items(message: Message) -> Iterator[Message]:
    if message["role"] == "tool":
        answered = {"call_id": message.get("tool_call_id"), "output": content_text(message)}
        yield {"type": "function_call_output", **answered}
    elif message.get("content"):
        yield {"type": "message", "role": message["role"], "content": message["content"]}
    for call in calls_in(message):
        function = fields_of(call.get("function"))
        given = function.get("arguments") or {}
        yield {
            "type": "function_call",
            "call_id": call.get("id"),
            "name": function.get("name"),
            "arguments": given if isinstance(given, str) else as_json(given),
        }
