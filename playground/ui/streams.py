"""A response that is sent a line at a time, for an operation that streams.

The work lives in its request and advances only while the browser listens. So it has no name by
which another user could reach it, and closing the tab ends it.
"""

from collections.abc import AsyncIterator, Iterator
from contextlib import closing

from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from playground.service.answers import Lines
from playground.ui.queues import WorkQueues

LINES_TYPE = "application/x-ndjson"


class LineResponse(StreamingResponse):
    """Closes its lines however the response ends, and so lets go of whatever they read from."""

    def __init__(
        self, request: Request, queues: WorkQueues, queue: str, lines: Lines, media_type: str
    ) -> None:
        """`lines` may also give a line in pieces, and an empty piece while it has nothing new."""
        super().__init__(
            _while_heard(request, queues, queue, lines),
            media_type=media_type,
            headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
        )
        self._lines = lines

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with closing(self._lines):
            await super().__call__(scope, receive, send)


async def _while_heard(
    request: Request, queues: WorkQueues, queue: str, lines: Iterator[bytes]
) -> AsyncIterator[bytes]:
    while not await request.is_disconnected():
        line = await queues.run(queue, lambda: next(lines, None))
        if line is None:
            return
        if line:
            yield line
