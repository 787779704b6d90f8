"""One request to a server: its events as they arrive, or a sentence on what went wrong."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import httpx2
import socksio

from playground.inputs.forms.deltas import text_of
from playground.inputs.forms.events import EventReader, ServerEvent
from playground.live.endpoints import Endpoint
from playground.live.proxies import Proxy, maybe_proxy
from playground.live.request import StreamError
from playground.model import limits
from playground.model.browser import IN_BROWSER

Body = dict[str, object]

_LONGEST_ERROR = 300
# A browser does not tell a page which of these it was.
_FROM_A_BROWSER = (
    " The server must allow requests from this site (CORS), must not redirect them, and must use "
    "https unless it is on your own machine. For any other, run: chunkscope serve"
)
_ADVICE = {
    401: "The key is missing or wrong.",
    403: "The key is not allowed to do this.",
    404: "Check the URL and the model's name. Some servers have only chat mode.",
    407: "The proxy wants a password.",
    422: "It does not accept the request.",
    429: "It is limiting the rate of requests, so try again later.",
}


class Received(NamedTuple):
    event: ServerEvent
    # The server's `system_fingerprint`.
    fingerprint: str = ""


class UnfinishedError(StreamError):
    """The server closed the stream as if nothing were wrong."""


class RefusedError(StreamError):
    def __init__(self, message: str, status: int, body: str) -> None:
        super().__init__(message)
        self.status = status
        self.body = body


async def post(
    endpoint: Endpoint, url: str, body: Body, seconds: float
) -> AsyncGenerator[Received, None]:
    """The server may stay silent for `seconds` at a time."""
    headers = {"Content-Type": "application/json", "Accept": "text/event-stream"}
    headers |= {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    if urlsplit(url).path.endswith("/messages"):
        headers |= {"anthropic-version": "2023-06-01"}
        headers |= {"x-api-key": endpoint.key} if endpoint.key else {}
    proxy = maybe_proxy(url)
    through = f", through {proxy.name}," if proxy else ""
    try:
        async with (
            _client(proxy, seconds) as client,
            client.stream("POST", url, content=json.dumps(body), headers=headers) as response,
        ):
            await _check_status(endpoint, response, proxy)
            async for each in _events(endpoint, response, seconds):
                yield each
    except (TimeoutError, httpx2.TimeoutException):
        stalled = f"{endpoint.name}{through} stalled: nothing came for {seconds:g} s."
        raise StreamError(stalled) from None
    except (httpx2.ConnectError, httpx2.ProxyError, socksio.ProtocolError) as error:
        cause = _safe(endpoint, str(error))
        raise StreamError(
            f"The connection to {endpoint.name}{through} was refused or failed ({cause})."
            + _FROM_A_BROWSER * IN_BROWSER
        ) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, httpx2.SSEError) as error:
        raise StreamError(
            f"The stream from {endpoint.name}{through} broke: {_safe(endpoint, str(error))}"
        ) from None


def _client(proxy: Proxy | None, seconds: float) -> httpx2.AsyncClient:
    """Given a transport, the client looks for no proxy itself."""
    try:
        transport = httpx2.AsyncHTTPTransport(proxy=proxy.url if proxy else None)
    except (ValueError, httpx2.InvalidURL):
        raise StreamError(
            f"The URL of {proxy and proxy.name} is unusable. It must be http, https or socks5."
        ) from None
    return httpx2.AsyncClient(transport=transport, timeout=seconds, follow_redirects=False)


async def _check_status(endpoint: Endpoint, response: httpx2.Response, proxy: Proxy | None) -> None:
    status = response.status_code
    if status == httpx2.codes.OK:
        return
    who = endpoint.name
    # A proxy can answer in the server's place unless the connection is tunnelled.
    if proxy and response.url.scheme == "http" and proxy.url.startswith("http"):
        who = f"{endpoint.name}, or {proxy.name},"
    if 300 <= status < 400:
        raise StreamError(f"{who} answered {status}, a redirect, which is never followed.")
    body = await anext(response.aiter_text(), "")
    said = body
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        error = json.loads(body)["error"]
        said = error if isinstance(error, str) else str(error["message"])
    # A server that refuses a key often quotes part of it.
    quoted = (
        f"It said: {_safe(endpoint, said)}" if said.strip() and status not in (401, 403) else ""
    )
    sentences = [f"{who} answered {status}.", _ADVICE.get(status, ""), quoted]
    raise RefusedError(" ".join(filter(None, sentences)), status, body)


async def _events(
    endpoint: Endpoint, response: httpx2.Response, seconds: float
) -> AsyncIterator[Received]:
    reader = EventReader()
    finished = False
    sent = _kinds_and_data(response)
    # The time limit is on events, since a stalled server may still send comments.
    while (each := await asyncio.wait_for(anext(sent, None), seconds)) is not None:
        received = _read(endpoint, reader, *each)
        yield received
        if error := received.event.error:
            raise StreamError(f"{endpoint.name} sent an error: {_safe(endpoint, error)}")
        if received.event.done:
            return
        typed = received.event.typed
        finished |= received.event.finish_reason is not None or bool(typed and typed.closes)
    if not finished:
        raise UnfinishedError(
            f"The stream from {endpoint.name} broke: it ended with no finish reason."
        )


async def _kinds_and_data(response: httpx2.Response) -> AsyncIterator[tuple[str, str]]:
    response.encoding = "utf-8-sig"
    if response.url.path.endswith(("/api/generate", "/api/chat")):
        # `aiter_lines` would also split at characters that JSON allows inside a string.
        rest = ""
        async for text in response.aiter_text():
            *lines, rest = (rest + text).split("\n")
            limits.check_size(rest, "A line of the stream")
            for line in lines:
                yield "message", line
        yield "message", rest
    else:
        async for event in httpx2.EventSource(response):
            yield event.event, event.data


def _read(endpoint: Endpoint, reader: EventReader, kind: str, data: str) -> Received:
    if data.strip() in ("", "[DONE]") or kind == "ping":
        return Received(ServerEvent(done=data.strip() == "[DONE]"))
    event = fields = None
    with suppress(ValueError, RecursionError):
        fields = json.loads(data)
        event = reader.maybe_event(fields) if isinstance(fields, dict) else None
    if kind == "error" or (event and event.error):
        said = event.error if event and event.error else data
        return Received(_failed(endpoint, event or ServerEvent(), said))
    if event is None or fields is None:
        raise StreamError(
            f"{endpoint.name} sent an event that is no completion: {_safe(endpoint, data)}"
        )
    return Received(event, text_of(fields.get("system_fingerprint")))


def _failed(endpoint: Endpoint, event: ServerEvent, said: str) -> ServerEvent:
    """The error is recorded whole, since it may quote the model's output."""
    error, typed = _without_secrets(endpoint, said), event.typed
    if typed and error != said:
        typed = typed._replace(data={"type": "error", "error": {"message": error}})
    quoted = _without_secrets(endpoint, event.failed_generation)
    return event._replace(error=error, typed=typed, failed_generation=quoted)


def _safe(endpoint: Endpoint, text: str) -> str:
    """One short line."""
    return " ".join(_without_secrets(endpoint, text).split())[:_LONGEST_ERROR]


def _without_secrets(endpoint: Endpoint, text: str) -> str:
    """Those are the key, and any in the URL."""
    parts = urlsplit(endpoint.url)
    for secret in (endpoint.key, parts.password, *(value for _, value in parse_qsl(parts.query))):
        text = text.replace(secret, "***") if secret else text
    return text
