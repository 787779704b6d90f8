"""Refuse a request that is addressed to a name, or comes from a site, that is not the server's.

A page on any site can point its own name at 127.0.0.1, and so become the same origin as a server
there. Only the `Host` header gives that away. Ports are not compared, since a forward changes them.
"""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from playground.service.hosting import HOSTS_VARIABLE, Names, maybe_host_name


class HostCheck:
    """ASGI middleware. It must be the outermost, or another may answer a CORS preflight first."""

    def __init__(self, app: ASGIApp, names: Names) -> None:
        self._app = app
        self._names = names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_a_request = scope["type"] != "lifespan"
        refusal = maybe_refusal(self._names, Headers(scope=scope)) if is_a_request else None
        if refusal is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)  # Before a handshake, this is status 403.
        else:
            headers = {"X-Content-Type-Options": "nosniff"}
            await PlainTextResponse(f"{refusal}\n", 403, headers)(scope, receive, send)


def maybe_refusal(names: Names, headers: Headers) -> str | None:
    if names.allow_all:
        return None
    # Behind a proxy that rewrites Host, the page would otherwise stay blank, unexplained.
    forwarded = headers.get("x-forwarded-host", "").split(",")[0]
    hosts = [maybe_host_name(each) for each in (headers.get("host", ""), forwarded) if each]
    for host in hosts or [None]:
        if host is None or not names.is_own(host):
            return f"Chunkscope does not answer to {_advice(host, 'a malformed Host header')}"
    if "origin" not in headers:
        return None
    site = maybe_host_name(headers["origin"].partition("://")[2])
    if site is None or not (site in hosts or names.is_trusted(site)):
        return f"Chunkscope does not answer pages from {_advice(site, 'an unnamed origin')}"
    return None


def _advice(name: str | None, otherwise: str) -> str:
    if name is None:
        return f"{otherwise}."
    return (
        f"{name}. If that name is yours, start the server with --allow-host {name}, "
        f"or list it in {HOSTS_VARIABLE}."
    )
