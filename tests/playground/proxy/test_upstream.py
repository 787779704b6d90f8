"""How the upstream is reached, and that nothing else is."""

import json
import socket
import ssl
import subprocess
from contextlib import closing

import pytest

from playground.model.errors import InputError
from playground.proxy.capture import Ending
from playground.proxy.upstream import Upstream
from tests.playground.proxy.support import (
    CHAT,
    REQUEST,
    Ends,
    Wire,
    call_events,
    compact,
    relaying,
    request,
    streamed,
    whole,
)


@pytest.mark.parametrize("tokens", [False, True])
def test_an_upstream_that_refuses_gives_a_clear_error(ends, tokens):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        with relaying(ends, f"http://me:sesame@{place}/?key=sesame", tokens) as next_capture:
            client = ends.client()
            client.send(request())
            head, body = client.reply()
            assert next_capture().facts.ending is Ending.UNREACHED
    said = json.loads(body)["error"]["message"]
    assert head.status_code == 502
    assert said == f"Chunkscope could not reach http://{place}: connection refused."


@pytest.mark.parametrize(
    ("given", "path", "forwarded"),
    [
        ("/", CHAT, CHAT),
        ("/v1", CHAT, CHAT),
        ("/v1/", "/chat/completions", CHAT),
        ("/v1", "/api/chat", "/api/chat"),
        ("/llm", CHAT, f"/llm{CHAT}"),
        ("/llm/v1", f"{CHAT}?a=1", f"/llm{CHAT}?a=1"),
        ("/llm/v1", f"/llm{CHAT}", f"/llm{CHAT}"),
        ("/llm?version=2", "/llms?a=1", "/llm/llms?a=1&version=2"),
    ],
)
def test_the_upstreams_path_goes_before_the_clients_once(ends, given, path, forwarded):
    with relaying(ends, ends.url + given):
        ends.begin(request(path))
    assert ends.head.target == forwarded.encode()


def test_the_urls_password_is_sent_unless_the_client_has_a_key(ends):
    with relaying(ends, f"http://me:se%40same@{ends.host}"):
        for own, sent in [((), b"Basic bWU6c2VAc2FtZQ=="), (["Authorization: Mine"], b"Mine")]:
            ends.begin(request(CHAT, REQUEST, *own))
            assert [value for name, value in ends.head.headers if name == b"authorization"] == [
                sent
            ]


@pytest.mark.parametrize("url", ["", "localhost:8000", "ftp://a", "http://", "http://u:pw@a:99999"])
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(InputError, match=r"^--upstream must be an http or https URL, such as \S+$"):
        Upstream(url)


@pytest.mark.parametrize("is_trusted", [True, False])
def test_https_is_spoken_to_a_trusted_upstream_alone(ends, tmp_path, monkeypatch, is_trusted):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *making.split(), *names], check=True, capture_output=True)
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with relaying(ends, f"https://{ends.host}"):
        client = ends.client()
        client.send(request())
        if not is_trusted:
            with pytest.raises(OSError):  # noqa: PT011
                tls.wrap_socket(ends.server().socket, server_side=True)
            assert b"TLS failed (self-signed certificate)" in client.reply()[1]
            return
        with tls.wrap_socket(ends.server().socket, server_side=True) as secured:
            server = Wire(secured)
            assert server.request()[1] == compact(REQUEST)
            server.send(streamed(call_events()))
            client.expect(streamed(call_events()))


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (lambda _: request(host="rebound.example"), 403),
        (lambda _: request(CHAT, REQUEST, "Origin: https://other.example"), 403),
        (lambda _: b"GET / HTTP/1.0\r\n\r\n", 403),
        (lambda host: request(f"http://{host}{CHAT}"), 400),
        (lambda host: request(host, b"", method="CONNECT"), 400),
        (lambda _: b"not a request\r\n\r\n", 400),
    ],
)
def test_what_is_not_addressed_to_the_proxy_goes_nowhere(ends, sent, status):
    with relaying(ends):
        client = ends.client()
        client.send(sent(ends.host))
        assert client.reply()[0].status_code == status
    assert not ends.was_reached()


def test_no_path_redirect_or_variable_leads_to_another_server(ends, monkeypatch):
    with closing(Ends()) as other:
        monkeypatch.setenv("ALL_PROXY", other.url)
        monkeypatch.setenv("NO_PROXY", "")
        with relaying(ends):
            moved = whole(b"", 307, f"Location: {other.url}")
            assert ends.exchange(moved, request(f"//{other.host}/x"))[0].status_code == 307
        assert ends.head.target == f"//{other.host}/x".encode()
        assert not other.was_reached()
