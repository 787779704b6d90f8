"""Names appear only in headers. Every request goes to a server of our own, on loopback."""

from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import anyio
import pytest

from playground.model.errors import InputError
from playground.service.host_check import HostCheck
from playground.service.hosting import HOSTS_VARIABLE, names_for


@pytest.fixture(autouse=True)
def nothing_listed(monkeypatch):
    monkeypatch.delenv(HOSTS_VARIABLE, raising=False)


def answer(names, kind="http", **headers):
    """What the check sent, which is nothing if it passed the request on."""
    pairs = [(key.replace("_", "-").encode(), value.encode()) for key, value in headers.items()]
    passed, sent = [], []

    async def app(*_):
        passed.append(True)

    async def send(message):
        sent.append(message)

    # In a thread of its own, since the browser tests keep an event loop running in this one.
    with ThreadPoolExecutor() as thread:
        scope = {"type": kind, "headers": pairs}
        thread.submit(anyio.run, HostCheck(app, names), scope, None, send).result()
    assert bool(passed) != bool(sent)
    return sent


def local(*allowed):
    return names_for("127.0.0.1", allowed, public=False)


@pytest.mark.parametrize(
    "host", ["127.0.0.1:7860", "localhost:9000", "LOCALHOST.", "[::1]:7860", "127.0.0.2"]
)
def test_a_local_server_answers_to_loopback_on_any_port(host):
    assert not answer(local(), host=host, origin=f"http://{host}")


@pytest.mark.parametrize(
    "host",
    [
        "other.example",
        "localhost.other.example",
        "127.0.0.1.other.example:7860",
        "other.example@localhost",
        "localhost:80@other.example",
        "192.0.2.7",
        "0.0.0.0",
        "[::1",
        "",
    ],
)
def test_a_local_server_refuses_any_other_name(host):
    assert answer(local(), host=host)[0]["status"] == 403
    assert answer(local(), host="localhost", origin=f"http://{host}")[0]["status"] == 403
    assert answer(local(), "websocket", host=host)[0]["type"] == "websocket.close"


def test_a_page_with_no_origin_of_its_own_is_refused():
    assert answer(local(), host="localhost", origin="null")[0]["status"] == 403


def test_a_proxy_that_rewrites_the_host_is_told_what_to_list():
    headers = {"host": "127.0.0.1:7860", "x_forwarded_host": "tools.example"}
    assert b"--allow-host tools.example" in answer(local(), **headers)[1]["body"]
    assert not answer(local("tools.example"), **headers, origin="https://tools.example")


@pytest.mark.parametrize(
    ("listed", "host"),
    [
        ("Tools.Example", "tools.example:8443"),
        ("https://tools.example:8443/chunkscope/", "tools.example"),
        ("a.example, tools.example", "tools.example"),
        ("*.tools.example", "eu.tools.example"),
        ("2001:db8:0::1", "[2001:db8::1]:7860"),
    ],
)
def test_a_name_is_listed_by_flag_or_by_variable(listed, host, monkeypatch):
    by_flag = local(listed)
    monkeypatch.setenv(HOSTS_VARIABLE, listed)
    for names in (by_flag, local()):
        assert not answer(names, host=host, origin=f"https://{host}")
        assert answer(names, host="othertools.example")


@pytest.mark.parametrize("listed", ["two words", "*example", "http://"])
def test_a_mistake_in_the_list_is_named(listed):
    with pytest.raises(InputError, match="is not a host name"):
        local(listed)


def test_a_public_server_answers_to_any_name_until_some_are_listed(monkeypatch):
    monkeypatch.setenv("SPACE_HOST", "me-app.space.example,own.example")
    assert not answer(names_for("0.0.0.0", public=True), host="box", origin="https://b.example")
    names = names_for("0.0.0.0", ["tools.example"], public=True)
    for host in ("tools.example", "me-app.space.example", "own.example", "192.0.2.7:7860"):
        assert not answer(names, host=host, origin=f"http://{host}")
    assert answer(names, host="box")
    assert answer(names, host="192.0.2.7", origin="http://192.0.2.8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "route",
    [
        "GET /",
        "GET /config",
        "GET /chunkscope/icon.svg",
        "GET /gradio_api/info",
        "POST /gradio_api/call/parse",
        "POST /chunkscope/live",
        "OPTIONS /chunkscope/live",
    ],
)
def test_every_route_of_a_running_server_is_checked(local_server, route):
    def ask(name, origin):
        connection = HTTPConnection(local_server[1].removeprefix("http://"))
        headers = {"Host": name, "Origin": origin, "Access-Control-Request-Method": "POST"}
        connection.request(*route.split(), headers=headers)
        with connection.getresponse() as response:
            return response.status, response.read(), response.headers

    for name in ("other.example", "localhost"):
        status, text, headers = ask(name, "http://other.example")
        assert (status, b"--allow-host other.example" in text) == (403, True)
        assert "Access-Control-Allow-Origin" not in headers
    assert ask("tools.example", "https://tools.example")[0] != 403
