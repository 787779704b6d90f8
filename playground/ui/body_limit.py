"""Refuse a request that is too large before it is held in memory, on every route."""

import re
from collections import deque

from anyio import Semaphore
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playground.model import limits

# A text, tools and a definition at their limit, with room for JSON's escapes.
MAX_BODY_BYTES = 16 * limits.MAX_TEXT_BYTES
# Written as a JSON string, a trace at most doubles.
MAX_TRACE_BODY_BYTES = 2 * limits.MAX_TRACE_BYTES + MAX_BODY_BYTES
# Reading the largest trace takes a few gigabytes, and a Space has 16.
_TRACES_AT_ONCE = 2

_HEAD_BYTES = 4096
# How a saved trace begins, as a file or inside a JSON string.
_TRACE_START = re.compile(rb'"version\\?": ?\d+,(?:\s|\\[nrt])*\\?"engine\\?"')


class BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._room_for_a_trace = Semaphore(_TRACES_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        body = _Body(receive, declared=int(Headers(scope=scope).get("content-length", 0)))
        if await body.fits(MAX_BODY_BYTES):
            return await self._app(scope, body.replay, send)
        error = limits.too_large("The input")
        # Without its NUL bytes, the start of a UTF-16 or UTF-32 file reads as ASCII.
        if _TRACE_START.search((await body.head()).replace(b"\0", b"")):
            async with self._room_for_a_trace:
                if await body.fits(MAX_TRACE_BODY_BYTES):
                    return await self._app(scope, body.replay, send)
            error = limits.too_large("The saved trace", limits.MAX_TRACE_BYTES)
        return await JSONResponse({"error": str(error)}, status_code=413)(scope, receive, send)


class _Body:
    """Reads no further than it is asked to, and can hand on what it has read."""

    def __init__(self, receive: Receive, declared: int) -> None:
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
            message = await self._receive()
            self._messages.append(message)
            self._size += len(message.get("body", b""))
            self._ended = not message.get("more_body")
