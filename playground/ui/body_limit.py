"""Refuse a request that is too large before it is held in memory, on every route."""

import math
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from anyio import CancelScope, Semaphore, current_time
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playground.model import limits

# A text, tools and a definition at their limit, with room for JSON's escapes.
MAX_BODY_BYTES = 16 * limits.MAX_TEXT_BYTES
# Written as a JSON string, a trace at most doubles.
MAX_TRACE_BODY_BYTES = 2 * limits.MAX_TRACE_BYTES + MAX_BODY_BYTES
# Reading the largest trace takes a few gigabytes.
_TRACES_AT_ONCE = 2

# A text at its limit, even if every character is escaped in six bytes, and a little beside it.
MAX_PUBLIC_BODY_BYTES = 7 * limits.MAX_TEXT_BYTES
MAX_PUBLIC_TRACE_BODY_BYTES = 2 * limits.MAX_PUBLIC_TRACE_BYTES
# Each is held in memory, with its answer, while it waits for a worker or for its client.
MAX_PUBLIC_LARGE_REQUESTS = 12
# So that a client that stalls does not keep its place for ever.
_PUBLIC_UPLOAD_SECONDS = 120

BUSY = "This public server is busy with other large inputs. Try again, or run Chunkscope locally."

_HEAD_BYTES = 4096
# How a saved trace begins, as a file or inside a JSON string.
_TRACE_START = re.compile(rb'"version\\?": ?\d+,(?:\s|\\[nrt])*\\?"engine\\?"')


class BodyLimit:
    def __init__(self, app: ASGIApp, *, public: bool = False) -> None:
        self._app = app
        self._public = public
        self._most = MAX_PUBLIC_BODY_BYTES if public else MAX_BODY_BYTES
        self._most_for_a_trace = MAX_PUBLIC_TRACE_BODY_BYTES if public else MAX_TRACE_BODY_BYTES
        self._room_for_a_trace = Semaphore(_TRACES_AT_ONCE)
        self._large_requests = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        declared = int(Headers(scope=scope).get("content-length", 0))
        body = _Body(receive, declared, _PUBLIC_UPLOAD_SECONDS if self._public else math.inf)
        try:
            if await body.fits(limits.MAX_SMALL_BODY_BYTES):
                return await self._app(scope, body.replay, send)
            with self._place_for_a_large_request():
                return await self._pass_on_large(scope, body, send)
        except _RefusedError as refusal:
            return await refusal.response(scope, receive, send)

    async def _pass_on_large(self, scope: Scope, body: "_Body", send: Send) -> None:
        if await body.fits(self._most):
            return await self._app(scope, body.replay, send)
        error = limits.too_large("The input")
        # Without its NUL bytes, the start of a UTF-16 or UTF-32 file reads as ASCII.
        if _TRACE_START.search((await body.head()).replace(b"\0", b"")):
            async with self._room_for_a_trace:
                if await body.fits(self._most_for_a_trace):
                    return await self._app(scope, body.replay, send)
            error = limits.too_large("The saved trace", limits.max_trace_bytes(public=self._public))
            if self._public:
                raise _RefusedError(f"{error} Run Chunkscope locally to open it.")
        raise _RefusedError(str(error))

    @contextmanager
    def _place_for_a_large_request(self) -> Iterator[None]:
        if self._public and self._large_requests >= MAX_PUBLIC_LARGE_REQUESTS:
            raise _RefusedError(BUSY, headers={"Retry-After": "5"})
        self._large_requests += 1
        try:
            yield
        finally:
            self._large_requests -= 1


class _RefusedError(Exception):
    def __init__(
        self, sentence: str, status: int = 413, headers: dict[str, str] | None = None
    ) -> None:
        self.response = JSONResponse({"error": sentence}, status, headers)


class _Body:
    """Reads no further than it is asked to, and can hand on what it has read."""

    def __init__(self, receive: Receive, declared: int, seconds: float) -> None:
        self._deadline = current_time() + seconds
        self._receive = receive
        self._declared = declared
        self._messages: deque[Message] = deque()
        self._size = 0
        self._ended = False

    async def fits(self, limit: int) -> bool:
        if self._declared <= limit:
            await self._read_past(limit)
        return max(self._declared, self._size) <= limit

    async def head(self) -> bytes:
        await self._read_past(_HEAD_BYTES)
        pieces = (message.get("body", b"")[:_HEAD_BYTES] for message in self._messages)
        return b"".join(pieces)[:_HEAD_BYTES]

    async def replay(self) -> Message:
        return self._messages.popleft() if self._messages else await self._receive()

    async def _read_past(self, size: int) -> None:
        while self._size <= size and not self._ended:
            with CancelScope(deadline=self._deadline) as wait:
                message = await self._receive()
            if wait.cancelled_caught:
                raise _RefusedError("The request took too long to arrive.", 408)
            self._messages.append(message)
            self._size += len(message.get("body", b""))
            self._ended = not message.get("more_body")
