"""One request and its reply, passed on as they come, in both directions at once."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress

import h11

from playground.proxy.capture import Capture, Ending
from playground.proxy.peer import Peer
from playground.proxy.upstream import Upstream

BROKEN = (OSError, h11.ProtocolError)
_SWITCHING_PROTOCOLS = 101


class UnreachedError(Exception):
    """The message is the cause."""


class Link:
    """A client's connection has one of its own to the upstream, so none waits for another."""

    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._peer: Peer | None = None

    async def ready(self) -> Peer:
        if not (self._peer and self._peer.begin_again()):
            self.close()
            try:
                self._peer = await self._upstream.connect()
            except OSError as error:
                raise UnreachedError(self._upstream.why_unreached(error)) from None
        return self._peer

    def close(self) -> None:
        if self._peer:
            self._peer.abort()
        self._peer = None


class Exchange:
    def __init__(
        self, client: Peer, link: Link, request: h11.Request, capture: Capture | None
    ) -> None:
        self.client, self.link, self.request, self.capture = client, link, request, capture
        self._upload: asyncio.Task[None] | None = None

    async def pass_on(self, read_already: Sequence[h11.Event] = ()) -> None:
        server = await self.link.ready()
        await server.send(self.request)
        self._upload = asyncio.create_task(self._send_request(server, read_already))
        head = await self.reply_head(server)
        if not isinstance(head, h11.Response):
            await self._upload
            await _tunnel(self.client, server)
        elif header(head, b"transfer-encoding") and self.client.http.their_http_version == b"1.1":
            await self._mirror_reply(head, server)
        else:
            await self.send_reply(head, self.reply_body(server))

    async def next_of_request(self) -> h11.Event:
        event = await self.client.next_event()
        if self.capture and isinstance(event, h11.Data):
            self.capture.request.add(event.data)
        return event

    async def reply_head(self, server: Peer) -> h11.Response | h11.InformationalResponse:
        """The final head, or the one after which the two speak another protocol."""
        while isinstance(head := await server.next_event(), h11.InformationalResponse):
            await self.client.send(rewritten(head, head.headers.raw_items()))
            if head.status_code == _SWITCHING_PROTOCOLS:
                return head
        if not isinstance(head, h11.Response):
            raise ConnectionError
        return head

    async def reply_body(
        self, server: Peer, read_already: Sequence[h11.Event] = ()
    ) -> AsyncIterator[h11.Event]:
        ahead = iter(read_already)
        while isinstance(event := next(ahead, None) or await server.next_event(), h11.Data):
            if self.capture:
                self.capture.reply.add(event.data)
            yield event
        if self.capture:
            self.capture.facts.ending = Ending.WHOLE
        yield event

    async def send_reply(
        self,
        head: h11.Response,
        body: AsyncIterator[h11.Event],
        headers: list[tuple[bytes, bytes]] | None = None,
    ) -> None:
        await self._send_head(head, head.headers.raw_items() if headers is None else headers)
        async for event in body:
            await self.client.send(event)

    async def _mirror_reply(self, head: h11.Response, server: Peer) -> None:
        """Chunks need no new framing, so each is passed on first and read afterwards."""
        await self._send_head(head, head.headers.raw_items())
        with server.mirrored_to(self.client):
            async for _ in self.reply_body(server):
                await self.client.drain()
        self.client.http.send(h11.EndOfMessage())  # The client has it already.

    async def _send_head(self, head: h11.Response, headers: list[tuple[bytes, bytes]]) -> None:
        if self.capture:
            self.capture.facts.status = head.status_code
            self.capture.facts.reply_encoding = header(head, b"content-encoding")
        await self.client.send(rewritten(head, headers))

    async def read_the_rest(self) -> None:
        """Of a request that was answered early. To close on it would lose the client its reply."""
        if self._upload:
            await self._upload
        while self.client.http.their_state is h11.SEND_BODY:
            await self.next_of_request()

    def close(self) -> None:
        if self._upload:
            self._upload.cancel()

    async def _send_request(self, server: Peer, read_already: Sequence[h11.Event]) -> None:
        try:
            for event in read_already:
                await server.send(event)
            while self.client.http.their_state is h11.SEND_BODY:
                await server.send(await self.next_of_request())
        except BROKEN:
            self.client.close()


def header(head: h11.Request | h11.Response, name: bytes) -> str:
    return ", ".join(value.decode("latin-1") for key, value in head.headers if key == name)


def headers_without(head: h11.Request | h11.Response, *names: bytes) -> list[tuple[bytes, bytes]]:
    return [(name, value) for name, value in head.headers.raw_items() if name.lower() not in names]


def rewritten(
    head: h11.Response | h11.InformationalResponse, headers: list[tuple[bytes, bytes]]
) -> h11.Event:
    """In HTTP/1.1, whichever version the upstream speaks."""
    return type(head)(status_code=head.status_code, reason=head.reason, headers=headers)


async def _tunnel(client: Peer, server: Peer) -> None:
    """As for a WebSocket. It lasts until the upstream ends it, or the client leaves."""

    async def copy(source: Peer, sink: Peer) -> None:
        with suppress(OSError):
            await sink.write(source.http.trailing_data[0])
            while data := await source.read():
                await sink.write(data)

    up = asyncio.create_task(copy(client, server))
    try:
        await copy(server, client)
    finally:
        up.cancel()
