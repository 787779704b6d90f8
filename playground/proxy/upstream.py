"""The one server that the proxy talks to, and how a request is addressed to it."""

import asyncio
import os
import socket
import ssl
from base64 import b64encode

import h11
import httpx2

from playground.model.errors import InputError
from playground.proxy.peer import Peer

_HIGHEST_PORT = 65535
_VERSION = b"/v1"


class Upstream:
    def __init__(self, address: str) -> None:
        self.url = url = _read_url(address)
        self.port = url.port or (443 if url.scheme == "https" else 80)
        self._prefix = url.raw_path.partition(b"?")[0].rstrip(b"/")
        # What messages call it, since its URL may hold a password or a key.
        self.name = f"{url.scheme}://{url.netloc.decode()}"
        self._tls: ssl.SSLContext | None = None
        if url.scheme == "https":
            self._tls = httpx2.create_ssl_context()

    async def connect(self) -> Peer:
        """Directly, whatever proxy the environment names, and with no time limit."""
        _, peer = await asyncio.get_running_loop().create_connection(
            lambda: Peer(h11.CLIENT), self.url.raw_host.decode(), self.port, ssl=self._tls
        )
        return peer

    @staticmethod
    def why_unreached(error: OSError) -> str:
        if isinstance(error, ssl.SSLError):
            return f"TLS failed ({getattr(error, 'verify_message', None) or error.reason})"
        if isinstance(error, socket.gaierror):
            return "there is no such host"
        # A name with several addresses gives one error for them all, which has no number.
        return os.strerror(error.errno).lower() if error.errno else "the connection failed"

    def addressed(self, request: h11.Request) -> h11.Request:
        """The client's request, with the upstream's host and all else that its URL says."""
        headers = [
            (name, self.url.netloc if name.lower() == b"host" else value)
            for name, value in request.headers.raw_items()
        ]
        if self.url.userinfo and b"authorization" not in dict(request.headers):
            login = b64encode(f"{self.url.username}:{self.url.password}".encode())
            headers.append((b"Authorization", b"Basic " + login))
        return h11.Request(
            method=request.method, target=self._target(request.target), headers=headers
        )

    def _target(self, target: bytes) -> bytes:
        """A client's base URL may or may not repeat the prefix, or the `/v1` that ends it."""
        if target == b"*":
            return target
        path, prefix = target.partition(b"?")[0] + b"/", self._prefix
        if path.startswith(prefix + b"/"):
            prefix = b""
        elif path.startswith((_VERSION + b"/", b"/api/")):
            prefix = prefix.removesuffix(_VERSION)
        if self.url.query:
            target += (b"&" if b"?" in target else b"?") + self.url.query
        return prefix + target


def _read_url(address: str) -> httpx2.URL:
    """The refusal does not quote the address, which may hold a password."""
    refusal = InputError("--upstream must be an http or https URL, such as http://localhost:8000.")
    try:
        url = httpx2.URL(address.strip())
        url.raw_host.decode().encode("idna")
    except (httpx2.InvalidURL, ValueError):
        raise refusal from None
    has_a_port = url.port is None or 0 < url.port <= _HIGHEST_PORT
    if url.scheme not in ("http", "https") or not url.host or not has_a_port:
        raise refusal
    return url
