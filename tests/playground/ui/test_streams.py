from concurrent.futures import ThreadPoolExecutor
from itertools import count

import anyio
import pytest

from playground.service import operations
from playground.service.requests import Caller
from playground.ui.routes import operation_routes
from tests.playground.live.scripted_server import scripted_server
from tests.playground.page_requests import WORKERS, ask, ask_for_lines


def hunt(**fields):
    return ask_for_lines("hunt", source="ab", **fields)


@pytest.mark.parametrize(("asked", "given"), [(3, 3), (1e9, 7), (float("inf"), 7)])
def test_the_budget_stays_within_the_operators_limit(monkeypatch, asked, given):
    monkeypatch.setenv("CHUNKSCOPE_TIMEOUT", "7")
    report = hunt(budget=asked)[-1]["report"]
    assert (report["done"], report["budget"]) == (True, given)


@pytest.mark.parametrize("budget", [0, -1, float("nan"), "5"])
def test_a_senseless_budget_is_refused(budget):
    assert "budget" in ask("hunt", source="ab", budget=budget)["error"]


def test_a_public_hunt_loads_no_unlisted_tokenizer(tmp_path):
    assert "public server" in hunt(public=True, tokenizer=str(tmp_path))[0]["error"]


@pytest.mark.parametrize("live", [{}, {"source": "replay", "x": 1}, {"source": "local", "key": 1}])
def test_a_malformed_request_for_a_live_stream_is_refused(live):
    assert ask("live", live=live, settings={})["error"].startswith("The request")


def test_a_public_server_streams_from_no_url_that_a_visitor_gives():
    with scripted_server() as server:
        live = {"source": "server", "url": server.url, "model": "m", "messages": "Hi"}
        assert "Run Chunkscope locally" in ask("live", public=True, live=live, settings={})["error"]
    assert server.requests == []


def test_a_hunt_that_would_never_end_does_when_the_browser_leaves(monkeypatch):
    reports = ({"run": number} for number in count())
    monkeypatch.setattr(operations.HUNT, "_handler", lambda *_, **__: reports)
    route = next(r for r in operation_routes(Caller.LOCAL, WORKERS) if r.path.endswith("/hunt"))
    scope = {"type": "http", "method": "POST", "headers": [(b"content-type", b"application/json")]}
    scope["query_string"] = b""
    inbox, heard = [{"type": "http.request", "body": b'{"source": ""}'}], []

    async def visit():
        left = anyio.Event()

        async def receive():
            if inbox:
                return inbox.pop()
            if not left.is_set():
                await left.wait()
            return {"type": "http.disconnect"}

        async def send(message):
            heard.append(message.get("body"))
            if message.get("body") == b'{"run":2}\n':
                left.set()

        await route.app(scope, receive, send)

    # In a thread of its own, since the browser tests keep an event loop running in this one.
    with ThreadPoolExecutor() as thread:
        thread.submit(anyio.run, visit).result()
    assert b'{"run":2}\n' in heard
    assert next(reports, "closed") == "closed"
