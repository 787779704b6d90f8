"""What passes through, byte for byte, and what happens when either side goes."""

import gzip
import socket
import struct
import threading

import pytest

from playground.proxy import capture, relay
from playground.proxy.capture import Ending
from tests.playground.proxy.support import (
    CHAT,
    LAST_CHUNK,
    REQUEST,
    STREAM_HEAD,
    call_events,
    chunk,
    compact,
    relaying,
    request,
    streamed,
    whole,
)

EVENTS = call_events()
OK = whole(b"{}")
PAIRS = {
    "a stream": (request(), streamed(EVENTS)),
    "repeated headers, in their case and order": (
        request(CHAT, REQUEST, "x-One: a", "Authorization: Bearer k", "X-ONE: b", "Cookie: c=1"),
        whole(b"{}", 418, "Set-Cookie: a=1", "X-odd: \xe9", "set-cookie: b=2"),
    ),
    "a chunk's own framing": (request(), STREAM_HEAD + b"0A;x=1\r\n0123456789\r\n" + LAST_CHUNK),
    "a compressed reply": (request(), whole(gzip.compress(b"{}"), 200, "Content-Encoding: gzip")),
    "escapes and a query": (request("/a%2Fb/../c%zz//d?x=%20+y&x=2&", b"", method="GET"), OK),
    "HEAD": (request("/", b"", method="HEAD"), b"HTTP/1.1 200 OK\r\nContent-Length: 17\r\n\r\n"),
    "OPTIONS": (request("*", b"", method="OPTIONS"), b"HTTP/1.1 204 No Content\r\n\r\n"),
    "a redirect": (request(), whole(b"", 307, "Location: /elsewhere")),
    "an error": (request(), whole(b'{"error": "slow down"}', 429, "Retry-After: 3")),
    "early hints and trailers": (
        request(),
        b"HTTP/1.1 103 Early\r\nLink: </a>\r\n\r\n" + STREAM_HEAD + b"0\r\nX-Sum: 1\r\n\r\n",
    ),
    "a chunked upload": (
        b"PUT /api/blobs/1 HTTP/1.1\r\nHost: 127.0.0.1\r\nTransfer-Encoding: chunked\r\n\r\n"
        + chunk(b"\x00\xff")
        + chunk(b"more")
        + LAST_CHUNK,
        OK,
    ),
}


def as_forwarded(sent, ends):
    return sent.replace(b"Host: 127.0.0.1", b"Host: " + ends.host.encode())


@pytest.mark.parametrize(("sent", "reply"), PAIRS.values(), ids=PAIRS)
def test_only_the_host_changes_and_the_connection_can_be_used_again(ends, sent, reply):
    with relaying(ends):
        client, server = ends.client(), None
        for _ in range(2):  # The second request has no cookie of the first reply's.
            client.send(sent)
            server = server or ends.server()
            server.expect(as_forwarded(sent, ends))
            server.send(reply)
            client.expect(reply)
        assert not ends.was_reached()


@pytest.mark.parametrize("tokens", [False, True])
def test_each_of_many_streams_gets_a_chunk_before_the_next_is_sent(ends, tokens):
    with relaying(ends, tokens=tokens) as next_capture:
        pairs = [ends.begin() for _ in range(150)]
        for piece in (STREAM_HEAD, *map(chunk, EVENTS), LAST_CHUNK):
            for client, server in pairs:
                server.send(piece)
                client.expect(piece)
        kept = [next_capture() for _ in pairs]
    assert {bytes(each.reply.data) for each in kept} == {b"".join(EVENTS)}
    assert {bytes(each.request.data) for each in kept} == {compact(REQUEST)}
    assert {each.facts.ending for each in kept} == {Ending.WHOLE}


def test_a_large_upload_flows_as_it_is_read_and_waits_for_leave(ends):
    body = bytes(range(256)) * 100_000
    head = request("/api/blobs/1", body, "Expect: 100-continue")[: -len(body)]
    with relaying(ends):
        client = ends.client()
        client.send(head)
        server = ends.server()
        server.expect(as_forwarded(head, ends))
        server.send(b"HTTP/1.1 100 Continue\r\n\r\n")
        client.expect(b"HTTP/1.1 100 Continue\r\n\r\n")
        client.send(body[:10])
        server.expect(body[:10])
        threading.Thread(target=client.send, args=(body[10:],)).start()
        server.expect(body[10:])
        server.send(OK)
        client.expect(OK)


def test_a_client_that_does_not_read_holds_the_upstream_back(ends):
    with relaying(ends):
        _, server = ends.begin(request("/file", b"", method="GET"))
        server.send(STREAM_HEAD)
        server.socket.settimeout(0.5)
        with pytest.raises(TimeoutError):
            server.send(chunk(bytes(100_000_000)))


def test_a_websocket_passes(ends):
    upgrade = "Connection: Upgrade", "Upgrade: websocket"
    agreed = b"HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n\x81\x00"
    with relaying(ends):
        client, server = ends.begin(request("/v1/responses", b"", *upgrade, method="GET"))
        server.send(agreed)
        client.expect(agreed)
        client.send(b"\x81\x01a")
        server.expect(b"\x81\x01a")
        client.close()
        assert server.is_closed()


@pytest.mark.parametrize("tokens", [False, True])
@pytest.mark.parametrize("resets", [False, True])
@pytest.mark.parametrize("sent", [b"", STREAM_HEAD + chunk(EVENTS[0])], ids=["at once", "midway"])
def test_an_upstream_that_dies_breaks_the_clients_connection(ends, sent, resets, tokens):
    with relaying(ends, tokens=tokens) as next_capture:
        client, server = ends.begin()
        server.send(sent)
        client.expect(sent)
        server.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))
        server.close()
        assert client.is_closed()
        assert next_capture().facts.ending is Ending.BROKEN


@pytest.mark.parametrize("tokens", [False, True])
@pytest.mark.parametrize("sent", [b"", STREAM_HEAD + chunk(EVENTS[0])], ids=["at once", "midway"])
def test_a_client_that_leaves_closes_the_upstreams_request(ends, sent, tokens):
    with relaying(ends, tokens=tokens) as next_capture:
        client, server = ends.begin()
        server.send(sent)
        client.expect(sent)
        client.close()
        assert server.is_closed()
        assert next_capture().facts.ending is Ending.LEFT


def test_a_reply_that_ends_with_its_connection_ends_cleanly(ends):
    with relaying(ends) as next_capture:
        client, server = ends.begin()
        server.send(b"HTTP/1.0 200 OK\r\n\r\n" + EVENTS[0])
        server.close()
        assert client.reply()[1] == EVENTS[0]
        assert next_capture().facts.ending is Ending.WHOLE


def test_other_routes_are_not_kept(ends):
    with relaying(ends, tokens=True) as next_capture:
        for path in ("/v1/embeddings", "/v1/messages/count_tokens", "/api/show", "/v1/messages"):
            ends.exchange(OK, request(path))
            assert ends.body == compact(REQUEST)
        assert next_capture().facts.path == "/v1/messages"


@pytest.mark.parametrize("tokens", [False, True])
def test_bodies_past_their_limits_pass_whole_and_are_not_kept(ends, monkeypatch, tokens):
    monkeypatch.setattr(capture, "MAX_REQUEST_BYTES", 100)
    monkeypatch.setattr(capture, "MAX_REPLY_BYTES", 100)
    with relaying(ends, tokens=tokens) as next_capture:
        assert ends.exchange(streamed(EVENTS))[1] == b"".join(EVENTS)
        kept = next_capture()
    assert ends.body == compact(REQUEST)
    for body in (kept.request, kept.reply):
        assert (body.data, "over the limit" in body.loss) == (b"", True)


def test_a_backlog_holds_no_more_than_its_budget_and_gives_that_back(ends, monkeypatch):
    monkeypatch.setattr(relay, "MAX_HELD_BYTES", len(compact(REQUEST) + b"".join(EVENTS)))
    with relaying(ends) as next_capture:

        def one():
            assert ends.exchange(streamed(EVENTS))[1] == b"".join(EVENTS)
            return next_capture()

        first, second = one(), one()
        assert (first.reply.loss, second.reply.data, second.request.data) == (None, b"", b"")
        first.release()
        assert one().reply.loss is None
