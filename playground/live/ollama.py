"""Requests to Ollama's own API, made from those that an OpenAI-compatible server would get."""

from collections.abc import Mapping, Sequence

from playground.live.transport import Body
from playground.templates.prompts import content_text, with_arguments_read

FINGERPRINT = "fp_ollama"
HIDDEN_ERROR = (
    "Ollama ends a stream so when its parser fails. To see the error, end the URL in /api/chat."
)


def raw_request(body: Body) -> Body:
    """Unless told not to think, it takes a template's thinking block out of even a raw reply."""
    return _shared(body) | {"prompt": body["prompt"], "raw": True, "think": False}


def chat_request(
    body: Body, messages: Sequence[Mapping[str, object]], thinking: bool | None
) -> Body:
    """It takes content only as text, and an earlier call's arguments only as an object."""
    history = [{**with_arguments_read(each), "content": content_text(each)} for each in messages]
    optional = {"tools": body.get("tools"), "think": thinking}
    given = {key: value for key, value in optional.items() if value is not None}
    return _shared(body) | {"messages": history} | given


def _shared(body: Body) -> Body:
    return {"model": body["model"], "stream": True, "options": {"num_predict": body["max_tokens"]}}
