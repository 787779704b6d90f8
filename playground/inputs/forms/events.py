"""One event or response of a server, in any dialect, as text or a Chat Completions delta."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from playground.inputs.forms.deltas import MESSAGE_KEYS, DeltaReader, calls_in, is_count, text_of
from playground.inputs.forms.dialects.reader import TypedReader, is_whole
from playground.inputs.forms.dialects.stream import Typed, fields_of
from playground.inputs.forms.tokens import Listed, listed_in
from playground.model.messages import Delta

_ERROR_KEYS = {"error", "object", "type", "status", "code", "id", "request_id", "created", "model"}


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
    # A streamed delta as the server spelled it.
    sent: Mapping[str, Any] | None = None
    # It was cut out of the part of a reply that would hold a finish reason.
    excerpt: bool = False
    # It is the `[DONE]` that closes a stream.
    done: bool = False
    # It is an event of the Messages or Responses API, and so a step even if it has no delta.
    typed: Typed | None = None
    listed: Listed = Listed()
    # The output that Groq's error quotes.
    failed_generation: str = ""

    @property
    def error_as_sent(self) -> object:
        quoted = self.failed_generation
        return {"message": self.error, "failed_generation": quoted} if quoted else self.error

    @property
    def has_output(self) -> bool:
        return bool(
            self.text or self.delta or self.listed.tokens or (self.typed and self.typed.breaches)
        )

    @property
    def lacks_an_index(self) -> bool:
        return any(not is_count(call.get("index")) for call in calls_in(self.sent or {}))


class EventReader:
    """Reads the events of one reply, in order."""

    def __init__(self) -> None:
        self.deltas = DeltaReader()
        self._typed = TypedReader()

    def maybe_event(self, data: Mapping[str, Any]) -> ServerEvent | None:
        """`None` if `data` is not a server's event, as a tool call's own JSON is not."""
        try:
            event = self._maybe_typed(data)
            if not (event or "name" in data or "arguments" in data):
                event = self._event(data)
            if event and (listed := listed_in(data)) != event.listed:
                event = event._replace(listed=listed)
            error = data.get("error") if event else None
            if not (event and error):
                return event
            quoted = text_of(fields_of(error).get("failed_generation"))
            return event._replace(error=_error_text(error), failed_generation=quoted)
        except RecursionError:  # It was just shallow enough to read, but not to write out again.
            return None

    def _maybe_typed(self, data: Mapping[str, Any]) -> ServerEvent | None:
        if not ((typed := self._typed.maybe_typed(data)) and (stream := self._typed.stream)):
            return ServerEvent() if self._typed.is_filler(data) else None
        return ServerEvent(
            delta=stream.delta,
            whole=is_whole(typed),
            finish_reason=stream.finish_reason,
            error=_error_text(stream.error) if stream.error else None,
            typed=typed,
        )

    def _event(self, data: Mapping[str, Any]) -> ServerEvent | None:
        if isinstance(choices := data.get("choices"), list):
            return self._choices(choices, data)
        if isinstance(data.get("done", data.get("stop")), bool):
            return self._native(data)
        if "error" in data and data.keys() <= _ERROR_KEYS:
            return ServerEvent(error=_error_text(data["error"]))
        if data.get("object") == "error" or (data.get("type") == "error" and "message" in data):
            return ServerEvent(error=_error_text(data))
        if "choices" in data or "completion" in text_of(data.get("object")):
            return self._choices([], data)
        return self._excerpt(data)

    def _choices(self, choices: list[Any], data: Mapping[str, Any]) -> ServerEvent | None:
        first = next((c for c in choices if isinstance(c, dict) and not c.get("index")), None)
        if first is None:
            is_event = data.keys() & {"usage", "id", "error"} or any(
                isinstance(c, dict) and "index" in c for c in choices
            )
            return ServerEvent() if is_event else None
        return self._choice(first, data)

    def _choice(self, choice: Mapping[str, Any], data: Mapping[str, Any]) -> ServerEvent | None:
        if isinstance(delta := choice.get("delta"), dict):
            return self._streamed(delta)._replace(finish_reason=_reason_in(choice, delta, data))
        if isinstance(message := choice.get("message"), dict):
            return self._whole(message)._replace(finish_reason=_reason_in(choice, message, data))
        reason = _reason_in(choice, data)
        if isinstance(choice.get("text"), str):
            ids = choice["token_ids"] if isinstance(choice.get("token_ids"), list) else ()
            numbers = tuple(number for number in ids if is_count(number))
            return ServerEvent(choice["text"], finish_reason=reason, token_ids=numbers)
        return ServerEvent(finish_reason=reason) if "finish_reason" in choice else None

    def _streamed(self, delta: Mapping[str, Any]) -> ServerEvent:
        return ServerEvent(delta=self.deltas.delta(delta, streamed=True), sent=delta)

    def _whole(self, message: Mapping[str, Any]) -> ServerEvent:
        return ServerEvent(delta=self.deltas.delta(message, streamed=False), whole=True)

    def _native(self, data: Mapping[str, Any]) -> ServerEvent | None:
        """Ollama's chat and generate, and llama.cpp's completion."""
        reason = text_of(data.get("done_reason")) or {"limit": "length", "eos": "stop"}.get(
            text_of(data.get("stop_type"))
        )
        if not reason and data.get("done", data.get("stop")):  # Older releases give no reason.
            reason = "length" if data.get("stopped_limit") else "stop"
        text, message = data.get("response" if "done" in data else "content"), data.get("message")
        if not isinstance(message, dict) and (data.get("thinking") or data.get("tool_calls")):
            message = {**data, "content": text}
        if isinstance(message, dict):
            event = ServerEvent(delta=self.deltas.delta(message, streamed=False, ids=True))
        elif isinstance(text, str):
            event = ServerEvent(text)
        else:
            return None
        has_calls = reason == "stop" and self.deltas.calls
        return event._replace(finish_reason="tool_calls" if has_calls else reason)

    def _excerpt(self, data: Mapping[str, Any]) -> ServerEvent | None:
        """A piece cut out of a response, or an SDK object from inside one."""
        kind, message = text_of(data.get("__type__")), data.get("message")
        event: ServerEvent | None
        if kind.endswith("ToolCall") or _is_an_entry(data):
            streamed = "Delta" in kind or is_count(data.get("index"))
            calls = {"tool_calls": [data]}
            event = self._streamed(calls) if streamed else self._whole(calls)._replace(whole=False)
        elif "Delta" in kind:
            event = self._streamed(data)
        elif data.get("role") == "assistant" or any(map(_is_an_entry, calls_in(data))):
            event = self._whole(data)
        elif _is_a_delta(data.get("delta")) or (isinstance(message, dict) and "role" in message):
            event = self._choice(data, data)
        else:
            return None
        return event and event._replace(
            finish_reason=event.finish_reason or _reason_in(data),
            excerpt="finish_reason" not in data,
        )


def _is_a_delta(value: object) -> bool:
    """Other dialects have a `delta` too, with other keys."""
    return isinstance(value, dict) and (not value or bool(value.keys() & MESSAGE_KEYS))


def _is_an_entry(call: Mapping[str, Any]) -> bool:
    """Of a reply's `tool_calls`. A model may write the same, but seldom with an id or index."""
    function = call.get("function", call.get("custom"))
    return (
        isinstance(function, dict)
        and bool(function.keys() & {"name", "arguments", "input"})
        and "parameters" not in function
        and (isinstance(call.get("id"), str) or is_count(call.get("index")))
    )


def _reason_in(*places: Mapping[str, Any]) -> str | None:
    for place in places:
        if (reason := place.get("finish_reason")) and isinstance(reason, str):
            return "tool_calls" if reason == "function_call" else reason
    return None


def _error_text(error: object) -> str:
    return str(error.get("message", error) if isinstance(error, dict) else error)
