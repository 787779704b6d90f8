"""Streams from an OpenAI-compatible server."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

import httpx2

from playground.inputs.forms.events import EventReader, ServerEvent
from playground.live.endpoints import Endpoint
from playground.live.prompt import Prompt, render
from playground.live.request import MODES, LiveRequest, StreamError, read_messages
from playground.model.errors import InputError
from playground.model.messages import Tool

# A large model on a CPU can take most of this to read its prompt.
STALL_SECONDS = 120.0
_LONGEST_ERROR = 300
# Not part of OpenAI's API, so a strict server refuses them.
_RAW_OPTIONS = {"skip_special_tokens": False, "add_special_tokens": False}
_ADVICE = {
    401: "The key is missing or wrong.",
    403: "The key is not allowed to do this.",
    404: "Check the URL and the model's name. Some servers have only chat mode.",
    422: "It does not accept the request.",
    429: "It is limiting the rate of requests, so try again later.",
}


class _RefusedError(StreamError):
    def __init__(self, message: str, status: int, body: str) -> None:
        super().__init__(message)
        self.is_about_raw_options = status in (400, 422) and "_special_tokens" in body


async def from_server(
    endpoint: Endpoint, request: LiveRequest, tools: list[Tool] | None, prompt: Prompt
) -> AsyncIterator[ServerEvent]:
    if request.mode not in MODES:
        raise InputError(f"Unknown mode {request.mode!r}. Use {' or '.join(MODES)}.")
    body: dict[str, object] = {
        "model": endpoint.model,
        "stream": True,
        "max_tokens": request.max_tokens,
    }
    if request.mode == "chat":
        body |= {"messages": read_messages(request)} | ({"tools": tools} if tools else {})
        if request.thinking is not None:
            body["chat_template_kwargs"] = {"enable_thinking": request.thinking}
        async for event in _post(endpoint, "chat/completions", body):
            yield event
        return
    body["prompt"] = render(endpoint.tokenizer or endpoint.model, request, tools, prompt)
    try:
        async for event in _post(endpoint, "completions", body | _RAW_OPTIONS):
            yield event
    except _RefusedError as error:
        if not error.is_about_raw_options:
            raise
        prompt.notes.append("The server refuses skip_special_tokens, so it may strip markers.")
        async for event in _post(endpoint, "completions", body):
            yield event


async def _post(
    endpoint: Endpoint, path: str, body: dict[str, object]
) -> AsyncIterator[ServerEvent]:
    headers = {"Content-Type": "application/json", "Accept": "text/event-stream"}
    headers |= {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    try:
        async with (
            httpx2.AsyncClient(timeout=STALL_SECONDS, follow_redirects=False) as client,
            client.stream(
                "POST", endpoint.route(path), content=json.dumps(body), headers=headers
            ) as response,
        ):
            await _check_status(endpoint, response)
            async for event in _events(endpoint, response):
                yield event
    except (TimeoutError, httpx2.TimeoutException):
        raise StreamError(
            f"{endpoint.name} stalled: nothing came for {STALL_SECONDS:g} s."
        ) from None
    except httpx2.ConnectError as error:
        cause = _safe(endpoint, str(error))
        raise StreamError(
            f"The connection to {endpoint.name} was refused or failed ({cause})."
        ) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, httpx2.SSEError) as error:
        raise StreamError(
            f"The stream from {endpoint.name} broke: {_safe(endpoint, str(error))}"
        ) from None


async def _check_status(endpoint: Endpoint, response: httpx2.Response) -> None:
    status = response.status_code
    if status == httpx2.codes.OK:
        return
    if 300 <= status < 400:
        raise StreamError(
            f"{endpoint.name} answered {status}, a redirect, which is never followed."
        )
    body = await anext(response.aiter_text(), "")
    said = body
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        said = str(json.loads(body)["error"]["message"])
    # A server that refuses a key often quotes part of it.
    quoted = (
        f"It said: {_safe(endpoint, said)}" if said.strip() and status not in (401, 403) else ""
    )
    sentences = [f"{endpoint.name} answered {status}.", _ADVICE.get(status, ""), quoted]
    raise _RefusedError(" ".join(filter(None, sentences)), status, body)


async def _events(endpoint: Endpoint, response: httpx2.Response) -> AsyncIterator[ServerEvent]:
    reader = EventReader()
    finished = False
    sent = aiter(httpx2.EventSource(response))
    # The time limit is on events, since a stalled server may still send comments.
    while (each := await asyncio.wait_for(anext(sent, None), STALL_SECONDS)) is not None:
        if each.data.strip() == "[DONE]":
            return
        event = _read(endpoint, reader, each.event, each.data)
        finished |= event.finish_reason is not None
        yield event
    if not finished:
        raise StreamError(f"The stream from {endpoint.name} broke: it ended with no finish reason.")


def _read(endpoint: Endpoint, reader: EventReader, kind: str, data: str) -> ServerEvent:
    if not data.strip() or kind == "ping":
        return ServerEvent()
    event = None
    with suppress(ValueError, RecursionError):
        fields = json.loads(data)
        event = reader.maybe_event(fields) if isinstance(fields, dict) else None
    if kind == "error" or (event and event.error):
        said = event.error if event and event.error else data
        raise StreamError(f"{endpoint.name} sent an error: {_safe(endpoint, said)}")
    if event is None:
        raise StreamError(
            f"{endpoint.name} sent an event that is no completion: {_safe(endpoint, data)}"
        )
    return event


def _safe(endpoint: Endpoint, text: str) -> str:
    """One short line, without the key or the secrets in the URL."""
    parts = urlsplit(endpoint.url)
    for secret in (endpoint.key, parts.password, *(value for _, value in parse_qsl(parts.query))):
        text = text.replace(secret, "***") if secret else text
    return " ".join(text.split())[:_LONGEST_ERROR]
