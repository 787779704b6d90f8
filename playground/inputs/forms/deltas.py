"""A server's message, or a piece of one, as a Chat Completions delta."""

import json
from collections.abc import Mapping
from typing import Any

from playground.model.messages import CALL_FIELDS, CallDelta, Delta, FunctionDelta

# The page counts in doubles, which hold no larger integer exactly.
_LARGEST_NUMBER = 2**53 - 1
_REASONING_KEYS = ("reasoning", "reasoning_content", "thinking")
MESSAGE_KEYS = {"role", "content", "refusal", "tool_calls", "function_call", *_REASONING_KEYS}
_REFUSAL = "The server sent a refusal, which is shown as content."
_LEGACY = "The legacy function_call is shown as a tool call, with an id of ours."
_CUSTOM = "A custom tool's input is free text, and is shown as the call's arguments."


class DeltaReader:
    """Reads the messages of one reply in order, and numbers the calls that have no index."""

    def __init__(self) -> None:
        self.calls = 0
        # Sets that keep their order: how the reply was read, and the types of part that were not.
        self.notes: dict[str, None] = {}
        self.unread_parts: dict[str, None] = {}
        self._indexes: dict[str, int] = {}
        self._latest: int | None = None
        self._latest_name = ""
        self._latest_may_be_whole = False

    def delta(self, message: Mapping[str, Any], *, streamed: bool, ids: bool = False) -> Delta:
        """Only a `streamed` call may go on with an earlier one. With `ids`, each call gets one."""
        thought, content = self._content(message.get("content"))
        if refusal := text_of(message.get("refusal")):
            self.notes[_REFUSAL] = None
        delta: Delta = {}
        reasonings = (text_of(message.get(key)) for key in _REASONING_KEYS)
        if reasoning := next(filter(None, reasonings), thought):
            delta["reasoning"] = reasoning
        if content or refusal:
            delta["content"] = content + refusal
        calls = [
            self._call(call, may_continue=streamed and not place, make_id=ids)
            for place, call in enumerate(calls_in(message))
        ]
        if not calls and isinstance(legacy := message.get("function_call"), dict):
            self.notes[_LEGACY] = None
            calls = [self._call({"index": 0, "function": legacy}, False, make_id=not self.calls)]
        if calls:
            delta["tool_calls"] = calls
        return delta

    def _content(self, content: object) -> tuple[str, str]:
        """The reasoning and the text in a `content`, which may be a list of parts."""
        if not isinstance(content, list):
            return "", text_of(content)
        thoughts, texts = [], []
        for part in content:
            fields = part if isinstance(part, dict) else {"text": part}
            kind = text_of(fields.get("type"))
            if kind in _REASONING_KEYS:
                thoughts.append(self._content(fields.get(kind, fields.get("text")))[1])
            elif isinstance(text := fields.get("text", fields.get("refusal")), str):
                texts.append(text)
            else:
                self.unread_parts[kind or "none"] = None
        return "".join(thoughts), "".join(texts)

    def _call(self, call: Mapping[str, Any], may_continue: bool, make_id: bool) -> CallDelta:
        fields, call_id = _function_of(call), text_of(call.get("id"))
        index = call.get("index")
        if not is_count(index):
            index = self._maybe_continued(call_id, fields.get("name")) if may_continue else None
        index = self.calls if index is None else index
        self._note_latest(index, call_id, fields)
        # Ollama's own API need not give ids, so their absence is no fault there.
        call_id = call_id or (f"call_{index}" if make_id else "")
        read: CallDelta = {"index": index, "function": fields}
        if call_id:
            read = {"index": index, "id": call_id, "type": "function", "function": fields}
        if call.get("type") == "custom" or isinstance(call.get("custom"), dict):
            self.notes[_CUSTOM] = None
            read["type"] = "custom"
        return read

    def _maybe_continued(self, call_id: str, name: str | None) -> int | None:
        """The call that a piece with no index goes on with, unless it starts one."""
        if name and self._latest_name and (name != self._latest_name or self._latest_may_be_whole):
            return None
        return self._indexes.get(call_id) if call_id else self._latest

    def _note_latest(self, index: int, call_id: str, fields: FunctionDelta) -> None:
        if index != self._latest:
            self._latest, self._latest_name, self._latest_may_be_whole = index, "", False
        self._latest_name = fields.get("name", self._latest_name)
        if arguments := fields.get("arguments", "").rstrip():
            self._latest_may_be_whole = arguments.endswith("}")
        self._indexes[call_id] = index
        self.calls = max(self.calls, index + 1)


def calls_in(message: Mapping[str, Any]) -> list[dict[str, Any]]:
    listed = message["tool_calls"] if isinstance(message.get("tool_calls"), list) else []
    return [call for call in listed if isinstance(call, dict)]


def _function_of(call: Mapping[str, Any]) -> FunctionDelta:
    function = next((v for k in ("function", "custom") if isinstance(v := call.get(k), dict)), {})
    arguments = function.get("arguments", function.get("input"))
    if isinstance(arguments, dict):
        arguments = json.dumps(arguments, ensure_ascii=False)
    fields: FunctionDelta = {}
    for key, value in zip(CALL_FIELDS, (function.get("name"), arguments), strict=True):
        if text := text_of(value):
            fields[key] = text
    return fields


def is_count(value: object) -> bool:
    return type(value) is int and 0 <= value <= _LARGEST_NUMBER


def text_of(value: object) -> str:
    return value if isinstance(value, str) else ""
