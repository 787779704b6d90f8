"""One connection, to the client or to the upstream, as h11's events.

h11 keeps the case and order of headers, a status line's reason, informational replies and trailers.
A web framework and an HTTP client on top of it would each change some of those.
"""

import asyncio
import socket
import struct
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import cast

import h11

# Past this much unread input, the sender is made to wait, as a slow reader would make it.
_MAX_UNREAD_BYTES = 256_000
_MAX_HEAD_BYTES = 1_000_000
# Without a buffer of ours, asyncio would allocate a quarter of a megabyte for each read.
_READ_BYTES = 65_536


class Peer(asyncio.BufferedProtocol):
    def __init__(
        self,
        role: type[h11.CLIENT] | type[h11.SERVER],
        on_made: Callable[["Peer"], object] = lambda _: None,
    ) -> None:
        self.http = h11.Connection(role, _MAX_HEAD_BYTES)
        self.on_lost: Callable[[], object] = lambda: None
        self.is_lost = False
        self._on_made = on_made
        self._buffer = memoryview(bytearray(_READ_BYTES))
        self._mirror: Peer | None = None
        self._error: Exception | None = None
        self._unread: deque[bytes] = deque()
        self._unread_bytes = 0
        self._readable, self._writable = asyncio.Event(), asyncio.Event()
        self._writable.set()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._on_made(self)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        data = bytes(self._buffer[:nbytes])
        if self._mirror:
            self._mirror.write_now(data)
        self._unread.append(data)
        self._unread_bytes += len(data)
        if self._unread_bytes > _MAX_UNREAD_BYTES:
            self._transport.pause_reading()
        self._readable.set()

    def eof_received(self) -> None:
        self.connection_lost(None)

    def connection_lost(self, exc: Exception | None) -> None:
        if self.is_lost:
            return
        self.is_lost, self._error = True, exc
        self._readable.set()
        self._writable.set()
        self.on_lost()

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    async def read(self) -> bytes:
        """Empty at the end. An error is raised only after all that came before it."""
        while not self._unread:
            if self._error:
                raise ConnectionError from self._error
            if self.is_lost:
                return b""
            self._readable.clear()
            self._transport.resume_reading()
            await self._readable.wait()
        self._unread_bytes -= len(self._unread[0])
        return self._unread.popleft()

    def write_now(self, data: bytes) -> None:
        """What is written to a peer that has gone is dropped. Reading tells of its going."""
        if data and not (self.is_lost or self._transport.is_closing()):
            self._transport.write(data)

    async def write(self, data: bytes) -> None:
        self.write_now(data)
        await self.drain()

    async def drain(self) -> None:
        await self._writable.wait()

    @contextmanager
    def mirrored_to(self, other: "Peer") -> Iterator[None]:
        """All that has not yet become an event goes to `other`, the moment that it arrives."""
        other.write_now(b"".join([self.http.trailing_data[0], *self._unread]))
        self._mirror = other
        try:
            yield
        finally:
            self._mirror = None

    async def next_event(self) -> h11.Event:
        while (event := self.http.next_event()) is h11.NEED_DATA:
            self.http.receive_data(await self.read())
        return cast(h11.Event, event)

    async def send(self, event: h11.Event) -> None:
        await self.write(self.http.send(event) or b"")

    def begin_again(self) -> bool:
        """Make ready for another request, if the connection can take one."""
        if self.is_lost or set(self.http.states.values()) != {h11.DONE}:
            return False
        if self.http.our_role is h11.CLIENT and (self._unread or self.http.trailing_data[0]):
            return False  # A server that speaks unasked is taking its leave.
        self.http.start_next_cycle()
        return True

    def close(self) -> None:
        """After what has been written is sent."""
        if self.http.our_state is h11.SEND_BODY and self.http.their_http_version == b"1.0":
            # HTTP/1.0 takes a close for the end of the body, so only a reset shows the break.
            with suppress(OSError):
                own = self._transport.get_extra_info("socket")
                own.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self._transport.close()

    def abort(self) -> None:
        self._transport.abort()
