"""Tells which API an object is from, and hands it to the reader of its reply."""

from playground.inputs.forms.deltas import text_of
from playground.inputs.forms.dialects import items, messages, responses
from playground.inputs.forms.dialects.messages import Messages
from playground.inputs.forms.dialects.responses import Responses
from playground.inputs.forms.dialects.stream import Fields, Stream, Typed, fields_of, objects_of

EVENTS = (*messages.EVENTS, *responses.EVENTS)


class TypedReader:
    def __init__(self) -> None:
        self.stream: Stream | None = None

    def is_filler(self, data: Fields) -> bool:
        """A ping, an SDK's echo of a delta, or a type of event that clients are told to skip."""
        is_open = self.stream is not None and not self.stream.has_ended
        return bool(text_of(data.get("type"))) and (is_open or data["type"] == "ping")

    def maybe_typed(self, data: Fields) -> Typed | None:
        kind = text_of(data.get("type"))
        if kind.startswith(EVENTS):
            return self._streamed(
                Responses if kind.startswith(responses.EVENTS) else Messages, data
            )
        if kind == "error" and self.stream and not self.stream.has_ended:
            typed = self.stream.take(data, whole=False, opens=False)
            self.stream.error = data.get("error") or data
            return typed._replace(closes=True)
        if whole := _maybe_whole(kind, data):
            self.stream = whole[0]()
            return self.stream.take(whole[1], whole=True, opens=True)._replace(data=data)
        return None

    def _streamed(self, dialect: type[Stream], data: Fields) -> Typed:
        stream, opens = self.stream, False
        if data["type"] == dialect.first:
            id = text_of(fields_of(data.get("message") or data.get("response")).get("id"))
            if opens := stream is None or stream.has_ended or stream.id != id:
                stream = dialect()
                stream.id = id
        self.stream = stream if isinstance(stream, dialect) else dialect()
        return self.stream.take(data, whole=False, opens=opens)


def is_whole(typed: Typed) -> bool:
    return typed.opens and typed.closes


def _maybe_whole(kind: str, data: Fields) -> tuple[type[Stream], Fields] | None:
    """A reply, or a part of one that no model would write, put back into a reply."""
    is_printed = bool(data.get("__type__"))
    if isinstance(data.get("output"), list) and (
        data.get("object") == "response"
        or any(text_of(each.get("type")) in items.TYPES for each in objects_of(data["output"]))
    ):
        return Responses, data
    types = {text_of(part.get("type")) for part in objects_of(data.get("content"))}
    if data.get("role") == "assistant" and isinstance(data.get("content"), list):
        if "stop_reason" in data:
            return Messages, data
        if "tool_use" in types:
            return Messages, {**data, "stop_reason": "tool_use"}
    if kind in items.CALLS and "call_id" in data and (is_printed or "status" in data):
        return Responses, {"output": [data]}
    if kind == "tool_use" and (is_printed or text_of(data.get("id")).startswith("toolu_")):
        return Messages, {"content": [data], "stop_reason": "tool_use"}
    return None
