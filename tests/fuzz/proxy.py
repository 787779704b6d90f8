"""Fuzzes the proxy's edits of requests and replies. Run as `python -m tests.fuzz.proxy`.

The promise: no reply raises, and how it is cut into pieces changes nothing. JSON stays JSON. A
request that is JSON keeps its fields, and gains only the addition.
"""

import json

import atheris

with atheris.instrument_imports(include=["playground.proxy"]):
    from playground.proxy import bodies
    from playground.proxy.routes import Route
    from playground.proxy.token_removal import Framing, TokenRemover
    from playground.proxy.token_requests import TokenRequest

from tests.fuzz.runner import fuzz
from tests.playground.proxy.support import compact
from tests.playground.proxy.test_tokens import ADDED, STREAMING, STREAMS, removed


def maybe_object(data):
    try:
        value = json.loads(data.decode(), parse_constant=str)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def check_reply(data):
    for framing in Framing:
        pieces = [data[start : start + 3] for start in range(0, len(data), 3)]
        assert removed(pieces, framing) == removed([data], framing)
    if (before := maybe_object(data)) is not None:
        remover = TokenRemover(["logprobs"], Framing.WHOLE)
        after = maybe_object(remover.feed(data) + remover.finish())
        assert after.get("logprobs") is None
        assert all(after[key] == before[key] for key in before.keys() - {"logprobs", "choices"})
    bodies.error_words(bodies.reply_text(data))


def check_request(data):
    try:
        request = TokenRequest(Route("/chat/completions", (ADDED,)), data, set())
    except ValueError:
        return
    for addition in request.additions():
        body = request.body_with(addition)
        if (before := maybe_object(data)) is not None:
            after = maybe_object(body)
            assert after.keys() == before.keys() | addition.keys()
            assert all(after[key] == before[key] for key in before.keys() - addition.keys())


def check(data):
    check_reply(data)
    check_request(data)


if __name__ == "__main__":
    seeds = [compact(STREAMING), *(b"".join(asked) for asked, _ in STREAMS.values())]
    seeds += [event.removeprefix(b"data: ") for asked, _ in STREAMS.values() for event in asked]
    names = [*ADDED, "choices", "delta", "message", "usage", "finish_reason", "role", "token_ids"]
    words = [*(f'"{name}":' for name in names), "null", "false", "[]", "{}", "\r\n", "\ndata:"]
    fuzz("proxy", check, seeds, words, max_length=1024)
