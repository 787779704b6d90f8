"""Listen on loopback, and relay until the process is told to stop."""

import asyncio
import os
import signal
import socket
from collections.abc import Callable

from playground.model.errors import InputError
from playground.proxy.relay import Relay
from playground.proxy.upstream import Upstream

HOST = "127.0.0.1"
_OWN_NAMES = (HOST, "localhost", "0.0.0.0")
_WAITING_CONNECTIONS = 4096


def listen(port: int, upstream: Upstream) -> socket.socket:
    if upstream.port == port and upstream.url.host in _OWN_NAMES:
        raise InputError("--upstream is the proxy's own address. Choose another --port.")
    try:
        return socket.create_server((HOST, port), backlog=_WAITING_CONNECTIONS)
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"Cannot listen on {HOST}:{port}: {cause}. Choose another port.") from None


def relay_until_stopped(
    listener: socket.socket, relay: Relay, on_ready: Callable[[], None]
) -> None:
    _allow_many_connections()
    asyncio.run(_serve(listener, relay, on_ready))


async def _serve(listener: socket.socket, relay: Relay, on_ready: Callable[[], None]) -> None:
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        if os.name == "posix":  # Elsewhere, Ctrl-C cancels this task.
            loop.add_signal_handler(number, stopped.set)
    server = await loop.create_server(relay.new_client, sock=listener, backlog=_WAITING_CONNECTIONS)
    try:
        on_ready()
        await stopped.wait()
    finally:
        server.close()
        await relay.stop()


def _allow_many_connections() -> None:
    """Each stream takes two descriptors, and macOS starts a process with 256."""
    if os.name == "posix":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * _WAITING_CONNECTIONS
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if 0 <= soft < most:
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
