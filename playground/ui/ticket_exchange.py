"""Keeps large JSON away from Gradio, which would read and write it on the event loop.

On the way in, a worker swaps a large call's arguments for a ticket. On the way out, a ticket in
Gradio's response is swapped for the result's JSON text. A client sees neither.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from anyio import lowlevel
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import get_route_path  # type: ignore[attr-defined]
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playground.model.errors import InputError
from playground.service.answers import refusal
from playground.service.request_workers import RequestWorkers, is_large
from playground.ui.api_calls import envelope_task
from playground.ui.queues import WorkQueues
from playground.ui.static import PREFIX
from playground.ui.tickets import TICKET_IN_JSON, Tickets, new_ticket

_CARRIES_RESULTS = re.compile(r"/gradio_api/(?:run|api|call|queue)/")


class TicketExchange:
    def __init__(self, app: ASGIApp, tickets: Tickets, workers: RequestWorkers) -> None:
        self._app = app
        self._tickets = tickets
        self._workers = workers
        self._queues = WorkQueues()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or get_route_path(scope).startswith(f"/{PREFIX}/"):
            return await self._app(scope, receive, send)
        ticket = new_ticket()
        try:
            body = [piece async for piece in Request(scope, receive).stream()]
            if is_large(body):
                body = [await self._queues.run("envelope", partial(self._envelope, ticket, body))]
                MutableHeaders(scope=scope)["content-length"] = str(len(body[0]))
        except ClientDisconnect:
            return None
        except InputError as error:
            response = Response(refusal(error), 413, media_type="application/json")
            return await response(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": b"".join(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_back(message: Message) -> None:
            if message.get("status", 200) != 200:
                self._tickets.maybe_take(ticket)  # No endpoint will come for it.
            is_api = _CARRIES_RESULTS.match(get_route_path(scope))
            await (self._send_with_results(message, send) if is_api else send(message))

        return await self._app(scope, replay, send_back)

    def _envelope(self, ticket: str, body: Sequence[bytes]) -> bytes:
        envelope = b"".join(self._workers.pieces(partial(envelope_task, ticket), body))
        self._tickets.issue(body, ticket)
        return envelope

    async def _send_with_results(self, message: Message, send: Send) -> None:
        if message["type"] == "http.response.start":
            del MutableHeaders(scope=message)["content-length"]
        elif TICKET_IN_JSON.search(message.get("body", b"")):
            for piece in self._with_results(message["body"]):
                await send({**message, "body": piece, "more_body": True})
                await lowlevel.checkpoint()  # A send that need not wait lets nobody else run.
            message = {**message, "body": b""}
        await send(message)

    def _with_results(self, text: bytes) -> Iterator[bytes]:
        for place, part in enumerate(TICKET_IN_JSON.split(text)):
            if place % 2:
                yield from self._tickets.maybe_take(part.decode()) or [b'"%b"' % part]
            else:
                yield part
