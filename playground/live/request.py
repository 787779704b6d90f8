"""What to stream, and from where."""

import json
from contextlib import suppress
from dataclasses import dataclass, field

from parsers.inspection import load
from playground.model import limits
from playground.model.errors import InputError

MODES = ("raw", "chat", "tokens", "messages", "responses")
MOST_TOKENS = 32_768


class StreamError(RuntimeError):
    """A stream would not start, or broke. The message is one line, and holds no key."""


@dataclass(frozen=True)
class LiveRequest:
    # `server`, `local` or `replay`.
    source: str
    # A listed endpoint's name, or a replay's id.
    name: str | None = None
    url: str | None = None
    model: str | None = None
    key: str | None = field(default=None, repr=False)
    mode: str = "raw"
    # One user message, or JSON: a list of messages, or a request body that has one.
    messages: str = ""
    # Whose chat template renders a raw prompt, if not the model's.
    tokenizer: str | None = None
    # The template's `enable_thinking`; `None` leaves its default.
    thinking: bool | None = None
    max_tokens: int = 512


def read_messages(request: LiveRequest) -> list[dict[str, object]]:
    if not 0 < request.max_tokens <= MOST_TOKENS:
        raise InputError(f"The number of tokens must be from 1 to {MOST_TOKENS:,}.")
    limits.check_size(request.messages, "The messages")
    text = request.messages.strip()
    if not text:
        raise InputError("There is no message to send.")
    if not "".join(text[:200].split()).startswith(("[{", '{"')):
        return [{"role": "user", "content": text}]
    try:
        data = load(text, "the messages")
    except ValueError as error:
        raise InputError(str(error)) from error
    messages = data.get("messages", [data]) if isinstance(data, dict) else data
    if not (
        isinstance(messages, list) and all(isinstance(m, dict) and "role" in m for m in messages)
    ):
        example = json.dumps([{"role": "user", "content": "Hi"}])
        raise InputError(f"Each message needs a role, as in {example}.")
    return messages


def notes_on(request: LiveRequest) -> list[str]:
    """What is left out of a request body that was given as the messages."""
    with suppress(ValueError):
        body = load(request.messages, "the messages")
        if isinstance(body, dict) and "messages" in body:
            others = [key for key in body if key not in ("messages", "model", "stream")]
            if left_out := ", ".join(others):
                return [f"Of the request body, only the messages are used, not: {left_out:.200}."]
    return []
