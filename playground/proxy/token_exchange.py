"""For `--tokens`: ask the server for tokens that the client never sees."""

from collections.abc import AsyncIterator

import h11
import httpx2

from playground.proxy.capture import Capture
from playground.proxy.exchange import BROKEN, Exchange, header, headers_without
from playground.proxy.peer import Peer
from playground.proxy.routes import Route
from playground.proxy.token_removal import Framing, TokenRemover
from playground.proxy.token_requests import Addition, TokenRequest

_FIRST_ERROR = 400
# Of an error, in which to look for the name of a field that was added.
_MOST_ERROR_BYTES = 64_000
_FRAMING = (b"content-length", b"transfer-encoding")


async def pass_on_with_tokens(
    exchange: Exchange, capture: Capture, route: Route, refused: set[int]
) -> None:
    """If the server will not take any addition, the request goes to it as the client sent it."""
    facts = capture.facts
    if not route.additions:
        facts.no_tokens = "this API cannot be asked for them"
        return await exchange.pass_on()
    events = await _read_request(exchange, capture)
    try:
        request = TokenRequest(route, capture.request.data, refused)
    except ValueError:
        facts.no_tokens = "the request could not be read"
        return await exchange.pass_on(events)
    facts.no_tokens = "the server sent none"
    try:
        for addition in request.additions():
            if await _is_answered(exchange, request, addition):
                return None
        if not request.asks_itself:
            facts.no_tokens = "the server refused to send them"
        return await exchange.pass_on(events)
    finally:
        if facts.status and facts.status < _FIRST_ERROR:
            request.remember_refusals()


async def _read_request(exchange: Exchange, capture: Capture) -> list[h11.Event]:
    """All of it, unless it is more than can be kept."""
    client, events = exchange.client, []
    if client.http.they_are_waiting_for_100_continue:
        await client.send(h11.InformationalResponse(status_code=100, headers=[], reason="Continue"))
    while client.http.their_state is h11.SEND_BODY and not capture.request.loss:
        events.append(await exchange.next_of_request())
    return events


async def _is_answered(exchange: Exchange, request: TokenRequest, addition: Addition) -> bool:
    server = await exchange.link.ready()
    await _ask(server, exchange.request, request.body_with(addition))
    head = await exchange.reply_head(server)
    if not isinstance(head, h11.Response):
        raise ConnectionError
    if head.status_code < _FIRST_ERROR:
        await _send_without_tokens(exchange, server, head, request, addition)
        return True
    events, error = [], b""
    while server.http.their_state is h11.SEND_BODY and len(error) < _MOST_ERROR_BYTES:
        events.append(event := await server.next_event())
        error += event.data if isinstance(event, h11.Data) else b""
    if request.is_refusal(addition, head.status_code, error):
        exchange.link.close()  # A server may close after an error, without saying that it will.
        return False
    await exchange.send_reply(head, exchange.reply_body(server, events))
    return True


async def _ask(server: Peer, request: h11.Request, body: bytes) -> None:
    headers = headers_without(request, *_FRAMING, b"accept-encoding", b"expect")
    headers += [(b"Accept-Encoding", b"identity"), (b"Content-Length", b"%d" % len(body))]
    await server.send(h11.Request(method=request.method, target=request.target, headers=headers))
    await server.send(h11.Data(body))
    await server.send(h11.EndOfMessage())


async def _send_without_tokens(
    exchange: Exchange, server: Peer, head: h11.Response, request: TokenRequest, addition: Addition
) -> None:
    """The length is not known in advance, so the reply is sent in chunks."""
    body, encoding = exchange.reply_body(server), header(head, b"content-encoding")
    if encoding.lower() not in ("", "identity", "gzip", "deflate"):
        return await exchange.send_reply(head, body)
    remover = TokenRemover(addition, _framing(head, request))
    headers = headers_without(head, b"content-length", b"content-encoding")
    return await exchange.send_reply(head, _edited(body, encoding, remover), headers)


def _framing(head: h11.Response, request: TokenRequest) -> Framing:
    kind = header(head, b"content-type").lower()
    if "event-stream" in kind:
        return Framing.EVENTS
    may_stream = request.streams and not header(head, b"content-length")
    return Framing.LINES if may_stream or "ndjson" in kind else Framing.WHOLE


async def _edited(
    body: AsyncIterator[h11.Event], encoding: str, remover: TokenRemover
) -> AsyncIterator[h11.Event]:
    pieces: AsyncIterator[bytes] = (bytes(e.data) async for e in body if isinstance(e, h11.Data))
    if encoding:  # The server compresses though it was asked not to.
        headers = {"Content-Encoding": encoding}
        pieces = httpx2.Response(200, headers=headers, content=pieces).aiter_bytes()
    is_whole = True
    try:
        async for piece in pieces:
            if kept := remover.feed(piece):
                yield h11.Data(kept)
    except (*BROKEN, httpx2.DecodingError):
        is_whole = False
    if rest := remover.finish():
        yield h11.Data(rest)
    if not is_whole:
        raise ConnectionError
    yield h11.EndOfMessage()
