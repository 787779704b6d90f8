"""Serve each client's connection: refuse what is not for the proxy, and pass on the rest."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

import h11
from starlette.datastructures import Headers

from playground.proxy.capture import MAX_HELD_BYTES, Budget, Capture, Ending, Facts
from playground.proxy.exchange import BROKEN, Exchange, Link, UnreachedError, header
from playground.proxy.keys import keys_in
from playground.proxy.peer import Peer
from playground.proxy.routes import Route, maybe_route, path_of
from playground.proxy.token_exchange import pass_on_with_tokens
from playground.proxy.upstream import Upstream
from playground.service.host_check import maybe_refusal
from playground.service.hosting import Names

_NOT_A_GATEWAY = (
    "Chunkscope talks only to its upstream. Give the client its address as the base URL, "
    "and not as an HTTP proxy."
)


class Relay:
    def __init__(
        self, upstream: Upstream, names: Names, record: Callable[[Capture], None], *, tokens: bool
    ) -> None:
        """`record` gets each capture as it ends, must not wait, and releases it in the end."""
        self._upstream, self._names, self._record, self._tokens = upstream, names, record, tokens
        self._budget = Budget(MAX_HELD_BYTES)
        self._refused_additions: set[int] = set()
        self._connections: set[asyncio.Task[None]] = set()
        self._is_stopping = False

    def new_client(self) -> Peer:
        return Peer(h11.SERVER, self._start)

    async def stop(self) -> None:
        self._is_stopping = True
        for task in self._connections:
            task.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _start(self, client: Peer) -> None:
        task = asyncio.create_task(self._serve(client))
        self._connections.add(task)
        task.add_done_callback(self._connections.discard)
        client.on_lost = task.cancel

    async def _serve(self, client: Peer) -> None:
        """A reply that has not ended is not given an end, so the client sees that it broke."""
        link = Link(self._upstream)
        try:
            with suppress(*BROKEN):
                while request := await _maybe_request(client):
                    await self._answer(client, link, request)
                    if not client.begin_again():
                        break
        finally:
            link.close()
            client.close()

    async def _answer(self, client: Peer, link: Link, request: h11.Request) -> None:
        if refusal := self._maybe_refusal(request):
            await _send_error(client, *refusal, method=request.method)
            return await Exchange(client, link, request, None).read_the_rest()
        route, addressed = maybe_route(request), self._upstream.addressed(request)
        facts = Facts(path_of(request), keys_in(addressed) if route else ())
        facts.request_encoding = header(request, b"content-encoding")
        exchange = Exchange(client, link, addressed, route and Capture(facts, self._budget))
        try:
            await self._pass_on(exchange, route)
            await exchange.read_the_rest()
        except UnreachedError as error:
            facts.ending, facts.cause = Ending.UNREACHED, str(error)
            sentence = f"Chunkscope could not reach {self._upstream.name}: {error}."
            await _send_error(client, HTTPStatus.BAD_GATEWAY, sentence, method=request.method)
            await exchange.read_the_rest()
        except BROKEN:
            if facts.ending is Ending.LEFT and client.http.their_state is not h11.ERROR:
                facts.ending = Ending.BROKEN
            raise
        finally:
            exchange.close()
            if self._is_stopping and facts.ending is Ending.LEFT:
                facts.ending = Ending.STOPPED
            if exchange.capture:
                self._record(exchange.capture)
        return None

    async def _pass_on(self, exchange: Exchange, route: Route | None) -> None:
        if self._tokens and route and exchange.capture:
            await pass_on_with_tokens(exchange, exchange.capture, route, self._refused_additions)
        else:
            await exchange.pass_on()

    def _maybe_refusal(self, request: h11.Request) -> tuple[HTTPStatus, str] | None:
        if refusal := maybe_refusal(self._names, Headers(raw=list(request.headers))):
            return HTTPStatus.FORBIDDEN, refusal
        is_a_path = request.target.startswith(b"/") or request.target == b"*"
        if request.method == b"CONNECT" or not is_a_path:
            return HTTPStatus.BAD_REQUEST, _NOT_A_GATEWAY
        return None


async def _maybe_request(client: Peer) -> h11.Request | None:
    try:
        event = await client.next_event()
    except h11.RemoteProtocolError as error:  # Its own words may quote a key.
        sentence = "Chunkscope could not read this request. It speaks plain HTTP/1.1."
        await _send_error(client, HTTPStatus(error.error_status_hint), sentence)
        return None
    return event if isinstance(event, h11.Request) else None


async def _send_error(client: Peer, status: HTTPStatus, sentence: str, method: bytes = b"") -> None:
    """In the shape that OpenAI's and Anthropic's clients both show."""
    error = {"type": "error", "error": {"type": "proxy_error", "message": sentence}}
    body = json.dumps(error).encode()
    headers = [
        ("Content-Type", "application/json"),
        ("Content-Length", str(len(body))),
        ("X-Content-Type-Options", "nosniff"),
        ("Connection", "close"),
    ]
    await client.send(h11.Response(status_code=status, reason=status.phrase, headers=headers))
    if method != b"HEAD":
        await client.send(h11.Data(body))
    await client.send(h11.EndOfMessage())
