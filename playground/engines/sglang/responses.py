"""Runs the server's coroutines for one request, a chunk at a time and with no event loop."""

import inspect
import json
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Generator
from typing import Any

from .server import ChatServer

# How a stream ends when its server has caught an exception and may send no error event.
BROKEN_OFF = ("abort", "server_interrupted")


class _NextChunk:
    """Awaiting it stops the server's coroutine until it is sent the next chunk."""

    def __await__(self) -> Generator["_NextChunk", Any, Any]:
        return (yield self)


class _GeneratedChunks:
    """As from the tokenizer manager, each has all the text and all the ids so far."""

    def __init__(self, *_: object) -> None:
        self._last = _engine_output("", [], None)

    def __aiter__(self) -> "_GeneratedChunks":
        return self

    async def __anext__(self) -> dict[str, Any]:
        if self._last["meta_info"]["finish_reason"]:
            raise StopAsyncIteration
        new_text, new_ids, finish_reason = await _NextChunk()
        # Python extends a string in place if nothing else holds it, which keeps a run linear.
        text, ids = self._last.pop("text"), self._last["output_ids"]
        text += new_text
        ids += new_ids
        self._last = _engine_output(text, ids, finish_reason)
        return self._last

    async def aclose(self) -> None:
        """There is no request to abort."""


class StreamedResponse:
    """One run of `_generate_chat_stream`, which waits between chunks for the model."""

    def __init__(self, server: ChatServer, scheduled: Any, request: Any) -> None:
        self.finish_reason: str | None = None
        chat, wire = server.chat, {}
        if "wire" in inspect.signature(chat._generate_chat_stream).parameters:
            wire["wire"] = chat.chat_wire.new_response(request, created=int(time.time()))
        server.manager.generate_request = _GeneratedChunks
        self._events = chat._generate_chat_stream(scheduled, request, None, **wire)
        self._next_event = anext(self._events)
        self.send(None)

    def variables(self) -> dict[str, Any]:
        """The generator's local variables."""
        return dict(self._events.ag_frame.f_locals) if self._events.ag_frame else {}

    def send(self, chunk: tuple[str, list[int], str | None] | None) -> list[dict[str, Any]]:
        """The deltas for a chunk, which is its text, its ids, and a finish reason if it is last."""
        deltas: list[dict[str, Any]] = []
        while True:
            try:
                if isinstance(self._next_event.send(chunk), _NextChunk):
                    return deltas
            except StopIteration as event:
                deltas += self._deltas_in(event.value)
                self._next_event = anext(self._events)
            except StopAsyncIteration:
                return deltas
            chunk = None

    def _deltas_in(self, event: str) -> list[dict[str, Any]]:
        if not event.startswith("data: {"):
            return []
        body = json.loads(event.removeprefix("data: "))
        if "choices" not in body:
            raise self._caught(event)
        for choice in body["choices"]:
            if choice.get("finish_reason") in BROKEN_OFF:
                raise self._caught(event)
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
        return [choice["delta"] for choice in body["choices"]]

    def _caught(self, event: str) -> Exception:
        """The generator sends an error from its `except` block, so it still holds the cause."""
        errors = (value for value in self.variables().values() if isinstance(value, Exception))
        return next(errors, RuntimeError(event))


def whole_response(server: ChatServer, text: str, ids: list[int], finish_reason: str) -> Any:
    """The choice in the answer to a request that does not stream."""

    async def generate(*_: object) -> AsyncIterator[dict[str, Any]]:
        yield _engine_output(text, ids, finish_reason)

    scheduled, request = server.accept(stream=False)
    server.manager.generate_request = generate
    server.chat.create_error_response = _raise_cause
    # Its caller only adds HTTP headers, and for that turns the answer into bytes.
    answer = getattr(server.chat, "_chat_completion_response", None)
    answer = answer or server.chat._handle_non_streaming_request
    return _result_of(answer(scheduled, request, None)).choices[0]


def _engine_output(text: str, ids: list[int], finish_reason: str | None) -> dict[str, Any]:
    return {
        "text": text,
        "output_ids": ids,
        "meta_info": {
            "id": "chatcmpl-0",
            "finish_reason": {"type": finish_reason, "matched": None} if finish_reason else None,
            "prompt_tokens": 8,
            "completion_tokens": len(ids),
            "cached_tokens": 0,
            "weight_version": "default",
        },
    }


def _raise_cause(message: str, *_: object, **__: object) -> None:
    raise sys.exc_info()[1] or RuntimeError(message)


def _result_of(answer: Awaitable[Any]) -> Any:
    steps = answer.__await__()
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value
