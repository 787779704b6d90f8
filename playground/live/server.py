"""What is asked of an OpenAI-compatible server, and what is asked in its place if it refuses."""

import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from playground.inputs.forms.events import ServerEvent
from playground.live import dialects, ollama
from playground.live.endpoints import Endpoint
from playground.live.prompt import Prompt, render
from playground.live.request import MODES, LiveRequest, StreamError, read_messages
from playground.live.transport import Body, Received, RefusedError, UnfinishedError, post
from playground.model.errors import InputError
from playground.model.messages import Tool

# A large model on a CPU can take most of this to read its prompt.
STALL_SECONDS = 120.0
# Not part of OpenAI's API, so a strict server refuses them.
_RAW_OPTIONS = {"skip_special_tokens": False, "add_special_tokens": False}
# The count in the usage shows whether the list of tokens is complete.
_TOKEN_OPTIONS: Body = {"logprobs": True, "stream_options": {"include_usage": True}}
# A server says one of these of a field that it does not take, but not of a value that is too large.
_NOT_TAKEN = r"(?i)unsupported|not (?:supported|permitted|allowed)|unknown|unrecognized|unexpected"


async def from_server(
    endpoint: Endpoint, request: LiveRequest, tools: list[Tool] | None, prompt: Prompt
) -> AsyncIterator[ServerEvent]:
    if request.mode not in MODES:
        raise InputError(f"Unknown mode {request.mode!r}. Choose from {', '.join(MODES)}.")
    body: Body = {"model": endpoint.model, "stream": True, "max_tokens": request.max_tokens}
    dialect = request.mode if request.mode in dialects.REQUESTS else endpoint.dialect
    if dialect:
        body = dialects.REQUESTS[dialect](
            body, read_messages(request), tools or (), request.thinking
        )
        events = post(endpoint, endpoint.route(dialect), body, STALL_SECONDS)
    elif request.mode != "raw":
        body |= _TOKEN_OPTIONS if request.mode == "tokens" else {}
        body |= {"messages": read_messages(request)} | ({"tools": tools} if tools else {})
        if endpoint.is_ollama:
            native = ollama.chat_request(body, read_messages(request), request.thinking)
            native |= {"logprobs": True} if request.mode == "tokens" else {}
            events = post(endpoint, endpoint.ollama_route("chat"), native, STALL_SECONDS)
        else:
            events = _chat(endpoint, body, request.thinking, prompt)
    else:
        body["prompt"] = render(endpoint.tokenizer or endpoint.model, request, tools, prompt)
        if prompt.special_tokens:
            # llama-server ignores `skip_special_tokens`, and keeps only those that are listed.
            body["preserved_tokens"] = prompt.special_tokens
        events = _raw(endpoint, body, prompt)
    async for each in events:
        yield each.event


async def _chat(
    endpoint: Endpoint, body: Body, thinking: bool | None, prompt: Prompt
) -> AsyncGenerator[Received, None]:
    """Ollama has a field of its own for turning thinking off, and hides its parser's errors."""
    if thinking is not None:
        body = body | {"chat_template_kwargs": {"enable_thinking": thinking}}
    is_ollama = False
    try:
        async with aclosing(_adapting(endpoint, "chat/completions", body, prompt)) as sent:
            async for each in sent:
                is_ollama |= each.fingerprint == ollama.FINGERPRINT
                if is_ollama and thinking is False:
                    break
                yield each
            else:
                return
        prompt.notes.append("This server is Ollama, so reasoning_effort turned thinking off.")
        again = body | {"reasoning_effort": "none"}
        async for each in _adapting(endpoint, "chat/completions", again, prompt):
            yield each
    except UnfinishedError as error:
        raise StreamError(f"{error} {ollama.HIDDEN_ERROR}" if is_ollama else str(error)) from None


async def _raw(endpoint: Endpoint, body: Body, prompt: Prompt) -> AsyncGenerator[Received, None]:
    """Ollama's `/v1/completions` puts the prompt through the template again, so its own is used."""
    if not endpoint.is_ollama:
        async with aclosing(
            _adapting(endpoint, "completions", body | _RAW_OPTIONS, prompt)
        ) as sent:
            async for each in sent:
                if each.fingerprint == ollama.FINGERPRINT:
                    break
                yield each
            else:
                return
    prompt.notes.append("This server is Ollama, so the prompt went to /api/generate as raw text.")
    native = ollama.raw_request(body)
    async for each in post(endpoint, endpoint.ollama_route("generate"), native, STALL_SECONDS):
        yield each


async def _adapting(
    endpoint: Endpoint, path: str, body: Body, prompt: Prompt
) -> AsyncGenerator[Received, None]:
    """Each refused option is changed or dropped once, so this ends."""
    while True:
        try:
            async with aclosing(post(endpoint, endpoint.route(path), body, STALL_SECONDS)) as sent:
                async for each in sent:
                    yield each
        except RefusedError as refusal:
            if refusal.status not in (400, 422) or not (
                other := _adapted(body, refusal.body, prompt)
            ):
                raise
            body = other
        else:
            return


def _adapted(body: Body, refusal: str, prompt: Prompt) -> Body | None:
    def without(*keys: str) -> Body:
        return {key: value for key, value in body.items() if key not in keys}

    if "preserved_tokens" in body and "preserved_tokens" in refusal:
        return without("preserved_tokens")
    if "logprobs" in body and "logprobs" in refusal:
        prompt.notes.append("The server refuses logprobs here, so only its deltas are shown.")
        return without(*_TOKEN_OPTIONS)
    if "stream_options" in body and "stream_options" in refusal:
        return without("stream_options")
    if "skip_special_tokens" in body and "_special_tokens" in refusal:
        prompt.notes.append("The server refuses skip_special_tokens, so it may strip markers.")
        return without(*_RAW_OPTIONS)
    key = next((key for key in body if key.startswith("max_") and key in refusal), None)
    if key is None or not re.search(_NOT_TAKEN, refusal):
        return None
    if key == "max_tokens":
        return without(key) | {"max_completion_tokens": body[key]}
    prompt.notes.append("The server refuses a limit on tokens, so none was sent.")
    return without(key)
