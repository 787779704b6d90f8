"""The requests whose replies are recorded. All others only pass through."""

from typing import NamedTuple

import h11


class Route(NamedTuple):
    # How its path ends, since a gateway may put anything before that.
    ending: str
    # What to add to a request to get its tokens, best first. A server may refuse any of them.
    additions: tuple[dict[str, object], ...] = ()
    streams_by_default: bool = False


# llama-server would list twenty alternatives for each token, and lists no token if asked for none.
_LOGPROBS: dict[str, object] = {"logprobs": True, "top_logprobs": 1}
# The count of tokens is what shows that a stream has listed them all.
USAGE = "stream_options"
_COUNTED = {**_LOGPROBS, USAGE: {"include_usage": True}}
# Only with the ids does vLLM send an event for a token that its parser holds back.
_CHAT = ({**_COUNTED, "return_token_ids": True}, _COUNTED, _LOGPROBS)
_NATIVE: tuple[dict[str, object], ...] = ({"logprobs": True},)

_ROUTES = (
    Route("/chat/completions", _CHAT),
    Route("/responses"),
    Route("/v1/messages"),
    Route("/api/chat", _NATIVE, streams_by_default=True),
    Route("/api/generate", _NATIVE, streams_by_default=True),
)


def path_of(request: h11.Request) -> str:
    """Without the query, where a key may be."""
    return request.target.partition(b"?")[0].decode("latin-1")


def maybe_route(request: h11.Request) -> Route | None:
    if request.method != b"POST":
        return None
    path = path_of(request).rstrip("/")
    path = "/v1/messages" if path == "/messages" else path
    return next((route for route in _ROUTES if path.endswith(route.ending)), None)
