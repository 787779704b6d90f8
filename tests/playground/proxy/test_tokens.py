"""With `--tokens`, the client gets what it would have got without."""

import gzip
import json

import pytest

from playground.proxy import token_removal
from playground.proxy.token_removal import Framing, TokenRemover
from tests.playground.proxy.support import (
    CHAT,
    DONE,
    REQUEST,
    compact,
    event,
    relaying,
    request,
    streamed,
    whole,
)

ADDED = {
    "logprobs": True,
    "top_logprobs": 1,
    "stream_options": {"include_usage": True},
    "return_token_ids": True,
}
STREAMING = {**REQUEST, "stream": True}
LISTED = {"content": [{"token": "é", "logprob": -1e-14}]}
USAGE = b'data: {"id":"c1","choices":[],"usage":{"completion_tokens":2}}\n\n'
HI, ROLE, END = {"content": "Hé"}, {"role": "assistant", "content": ""}, event({}, "stop")
NULLS = {"logprobs": None, "token_ids": None}
NO_LOGPROBS = whole(b'{"error":{"message":"logprobs is not supported with tools + stream"}}', 400)


def with_field(data, field):
    return data.removesuffix(b"}\n\n") + b",%b}\n\n" % field


def native(message, **more):
    return compact({"model": "m", "message": {"role": "assistant", **message}, **more}) + b"\n"


# What a server sends when it is asked, and when it is not.
STREAMS = {
    "a server that omits what is absent": (
        [event(ROLE, logprobs=LISTED), event(ROLE | HI, logprobs=LISTED), END, USAGE, DONE],
        [event(ROLE | HI), END, DONE],
    ),
    "a server that writes nulls": (
        [
            with_field(event(ROLE, logprobs=None), b'"prompt_token_ids":[1,2]'),
            event({}, logprobs=LISTED, token_ids=[3]),
            with_field(event(HI, logprobs=LISTED, token_ids=[4]), b'"usage":null'),
            event({}, "stop", logprobs=LISTED, token_ids=[5]),
        ],
        [
            with_field(event(ROLE, logprobs=None), b'"prompt_token_ids":null'),
            event(HI, **NULLS),
            event({}, "stop", **NULLS),
        ],
    ),
    "a role that comes only with a token": (
        [event(ROLE, logprobs=LISTED), event({}, logprobs=LISTED), event(HI, logprobs=LISTED)],
        [event(ROLE), event(HI)],
    ),
    "timings in the last event": (
        [event(ROLE, logprobs=LISTED), END, with_field(USAGE, b'"timings":{"ms":1.50}'), DONE],
        [event(ROLE), with_field(END, b'"timings":{"ms":1.50}'), DONE],
    ),
    "other spacing, and several lines of data": (
        [b'id: 1\r\ndata: { "logprobs" : [1] ,\r\ndata: "a": "\\u00e9", "logprobs": 2 }\r\n\r\n'],
        [b'id: 1\r\ndata: { "a": "\\u00e9" }\r\n\r\n'],
    ),
    "what cannot be read": [[b": ping\n\n", b'data: {"choices":[1],"logprobs":\xff\n\n', b"da"]]
    * 2,
}


def removed(pieces, framing, added=ADDED):
    remover = TokenRemover(added, framing)
    return b"".join([*map(remover.feed, pieces), remover.finish()])


@pytest.mark.parametrize(("asked", "unasked"), STREAMS.values(), ids=STREAMS)
def test_a_stream_is_restored_however_it_is_cut(asked, unasked):
    data = b"".join(asked)
    for size in (1, 2, 3, 7, len(data)):
        pieces = [data[start : start + size] for start in range(0, len(data), size)]
        assert removed(pieces, Framing.EVENTS) == b"".join(unasked)


def test_an_argument_named_logprobs_stays():
    call = {"tool_calls": [{"function": {"name": "f", "arguments": {"logprobs": [1]}}}]}
    tokens = {"done": False, "logprobs": LISTED["content"]}
    lines = [native({"content": ""}, **tokens), native(call, **tokens), native({}, done=True)]
    assert removed(lines, Framing.LINES, ["logprobs"]) == native(call, done=False) + lines[-1]


def test_an_event_past_the_limit_passes_as_it_is(monkeypatch):
    monkeypatch.setattr(token_removal, "MAX_EVENT_BYTES", 10)
    data = event(HI, logprobs=LISTED)
    assert TokenRemover(ADDED, Framing.EVENTS).feed(data[:20]) == data[:20]
    assert removed([data[:20], data[20:]], Framing.EVENTS) == data


@pytest.mark.parametrize(
    ("path", "given", "added"),
    [
        (CHAT, STREAMING, ADDED),
        (CHAT, {**STREAMING, "logprobs": False, "top_logprobs": None}, ADDED),
        (CHAT, {"logprobs": None}, {k: v for k, v in ADDED.items() if k != "stream_options"}),
        (
            CHAT,
            {**STREAMING, "stream_options": {"other": 1}},
            {**ADDED, "stream_options": {"other": 1, "include_usage": True}},
        ),
        ("/api/chat", REQUEST, {"logprobs": True}),
        ("/api/generate", {"prompt": "é"}, {"logprobs": True}),
        ("/v1/messages", STREAMING, {}),
    ],
)
def test_each_api_is_asked_in_its_own_way(ends, path, given, added):
    with relaying(ends, tokens=True):
        ends.begin(request(path, given, "Authorization: Bearer k"))
    pairs = json.loads(ends.body, object_pairs_hook=list)
    assert json.loads(ends.body) == given | added
    assert len(pairs) == len(given | added)
    assert (b"authorization", b"Bearer k") in ends.head.headers


@pytest.mark.parametrize("body", [{**STREAMING, "logprobs": True}, b"not JSON", b"[1]", b"{}"])
def test_a_request_that_asks_itself_or_cannot_be_read_is_left_alone(ends, body):
    sent = [event({}, logprobs=LISTED), END, DONE]
    with relaying(ends, tokens=True):
        assert ends.exchange(streamed(sent), request(CHAT, body))[1] == b"".join(sent)
    assert request(CHAT, ends.body) == request(CHAT, body)


def test_a_client_keeps_the_ids_and_the_usage_that_it_asked_for(ends):
    asking = {**STREAMING, "return_token_ids": True, "stream_options": {"include_usage": True}}
    sent = [event({}, logprobs=LISTED, token_ids=[3]), END, USAGE]
    with relaying(ends, tokens=True):
        _, body = ends.exchange(streamed(sent), request(CHAT, asking))
    assert body == event({}, token_ids=[3]) + END + USAGE


@pytest.mark.parametrize("is_compressed", [False, True])
def test_a_whole_reply_is_restored_and_captured_with_its_tokens(ends, is_compressed):
    def reply(**more):
        return json.dumps({"choices": [{"message": HI, **more}], "usage": {}}, indent=2).encode()

    sent = gzip.compress(reply(logprobs=LISTED)) if is_compressed else reply(logprobs=LISTED)
    with relaying(ends, tokens=True) as next_capture:
        head, body = ends.exchange(whole(sent, 200, *["Content-Encoding: gzip"] * is_compressed))
        assert next_capture().reply.data == sent
    assert body == reply()
    assert b"content-encoding" not in dict(head.headers)


def attempts(ends, answer, sent):
    """The bodies that the upstream gets, up to the first for which `answer` gives no error."""
    client, server = ends.begin(sent)
    bodies = [ends.body]
    while True:
        server.send(reply := answer(bodies[-1]))
        if reply.startswith(b"HTTP/1.1 200") or request(CHAT, bodies[-1]) == sent:
            client.expect(reply)
            return bodies
        server = ends.server()
        bodies.append(server.request()[1])


@pytest.mark.parametrize(
    ("field", "refusal", "no_tokens"),
    [
        (b"logprobs", NO_LOGPROBS, "the server refused to send them"),
        (b"logprobs", NO_LOGPROBS.replace(b"400", b"500"), "the server refused to send them"),
        (b"return_token_ids", whole(b"Unknown: return_token_ids", 400), "the server sent none"),
    ],
)
def test_a_refused_addition_is_left_out_and_not_tried_again(ends, field, refusal, no_tokens):
    def answer(body):
        return refusal if field in body else streamed([event(HI), DONE])

    sent = request(CHAT, STREAMING)
    with relaying(ends, tokens=True) as next_capture:
        *refused, last = attempts(ends, answer, sent)
        assert refused
        assert attempts(ends, answer, sent) == [last]
        kept = next_capture()
    assert (kept.facts.status, kept.facts.no_tokens) == (200, no_tokens)
    assert kept.reply.data == event(HI) + DONE


def test_an_error_of_the_clients_own_reaches_it_and_does_not_turn_tokens_off(ends):
    with relaying(ends, tokens=True):
        quoting = attempts(ends, lambda body: whole(body, 422), request())
        assert quoting[-1] == compact(REQUEST)
        assert attempts(ends, lambda _: streamed([DONE]), request()) == quoting[:1]


@pytest.mark.parametrize("status", [401, 429, 500])
def test_another_error_is_passed_on_and_the_request_is_not_repeated(ends, status):
    with relaying(ends, tokens=True):
        client, server = ends.begin()
        server.send(reply := whole(b'{"error": "no"}', status))
        client.expect(reply)
    assert not ends.was_reached()
