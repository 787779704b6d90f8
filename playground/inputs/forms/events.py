"""One event or response of a server, in any dialect, as text or a Chat Completions delta."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from playground.model.messages import CALL_FIELDS, CallDelta, Delta, FunctionDelta

# The page counts in doubles, which hold no larger integer exactly.
_LARGEST_NUMBER = 2**53 - 1


class ServerEvent(NamedTuple):
    # Raw output, which no parser has read.
    text: str | None = None
    # What a server's parser made of the output.
    delta: Delta | None = None
    # It is a whole response rather than a piece of a stream.
    whole: bool = False
    finish_reason: str | None = None
    error: str | None = None
    token_ids: tuple[int, ...] = ()


class EventReader:
    """Numbers the calls of servers that send them whole and without an index."""

    def __init__(self) -> None:
        self._calls = 0

    def maybe_event(self, data: Mapping[str, Any]) -> ServerEvent | None:
        """`None` if `data` is not a server's event, as a tool call's own JSON is not."""
        try:
            return self._event(data)
        except RecursionError:  # It was just shallow enough to read, but not to write out again.
            return None

    def _event(self, data: Mapping[str, Any]) -> ServerEvent | None:
        if "name" in data or "arguments" in data:
            return None
        if isinstance(choices := data.get("choices"), list):
            return self._choices(choices, data)
        if isinstance(data.get("done", data.get("stop")), bool):
            return self._native(data)
        if "error" in data and data.keys() <= {"error", "object", "type", "status", "code"}:
            error = data["error"]
            return ServerEvent(
                error=str(error.get("message", error) if isinstance(error, dict) else error)
            )
        return self._fragment(data)

    def _choices(self, choices: list[Any], data: Mapping[str, Any]) -> ServerEvent | None:
        first = next((c for c in choices if isinstance(c, dict) and not c.get("index")), None)
        if first is None:
            is_event = (
                "usage" in data
                or "id" in data
                or any(isinstance(c, dict) and "index" in c for c in choices)
            )
            return ServerEvent() if is_event else None
        return self._choice(first)

    def _choice(self, choice: Mapping[str, Any]) -> ServerEvent | None:
        reason = _text(choice.get("finish_reason")) or None
        for key in ("delta", "message"):
            if isinstance(choice.get(key), dict):
                return ServerEvent(None, self._delta(choice[key]), key == "message", reason)
        if isinstance(choice.get("text"), str):
            ids = choice["token_ids"] if isinstance(choice.get("token_ids"), list) else ()
            numbers = tuple(number for number in ids if _is_count(number))
            return ServerEvent(choice["text"], finish_reason=reason, token_ids=numbers)
        return ServerEvent(finish_reason=reason) if "finish_reason" in choice else None

    def _native(self, data: Mapping[str, Any]) -> ServerEvent | None:
        """Ollama's chat and generate, and llama.cpp's completion."""
        reason = _text(data.get("done_reason")) or {"limit": "length", "eos": "stop"}.get(
            _text(data.get("stop_type"))
        )
        if isinstance(data.get("message"), dict):
            delta = self._delta(data["message"], ids=True)
            return ServerEvent(
                None, delta, False, "tool_calls" if reason == "stop" and self._calls else reason
            )
        text = data.get("response" if "done" in data else "content")
        return ServerEvent(text, finish_reason=reason) if isinstance(text, str) else None

    def _fragment(self, data: Mapping[str, Any]) -> ServerEvent | None:
        """A piece cut out of a response, or an SDK object from inside one."""
        kind = _text(data.get("__type__"))
        if kind.endswith("ToolCall"):
            return ServerEvent(delta=self._delta({"tool_calls": [data]}))
        if "Delta" in kind:
            return ServerEvent(delta=self._delta(data))
        if data.get("role") == "assistant":
            return ServerEvent(delta=self._delta(data), whole=True)
        message = data.get("message")
        if isinstance(data.get("delta"), dict) or (isinstance(message, dict) and "role" in message):
            return self._choice(data)
        return None

    def _delta(self, message: Mapping[str, Any], *, ids: bool = False) -> Delta:
        spellings = ("reasoning", "reasoning_content", "thinking")
        listed = message["tool_calls"] if isinstance(message.get("tool_calls"), list) else []
        delta: Delta = {}
        if reasoning := next(filter(None, (_text(message.get(key)) for key in spellings)), ""):
            delta["reasoning"] = reasoning
        if content := _text(message.get("content")):
            delta["content"] = content
        if calls := [self._call(call, ids) for call in listed if isinstance(call, dict)]:
            delta["tool_calls"] = calls
        return delta

    def _call(self, call: Mapping[str, Any], make_id: bool) -> CallDelta:
        function = call["function"] if isinstance(call.get("function"), dict) else {}
        index = call["index"] if _is_count(call.get("index")) else self._calls
        self._calls = max(self._calls, index + 1)
        arguments = function.get("arguments")
        if isinstance(arguments, dict):
            arguments = json.dumps(arguments, ensure_ascii=False)
        fields: FunctionDelta = {}
        for key, value in zip(CALL_FIELDS, (function.get("name"), arguments), strict=True):
            if text := _text(value):
                fields[key] = text
        # Ollama's own API need not give ids, so their absence is no fault there.
        if call_id := _text(call.get("id")) or (f"call_{index}" if make_id else ""):
            return {"index": index, "id": call_id, "type": "function", "function": fields}
        return {"index": index, "function": fields}


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value <= _LARGEST_NUMBER


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
