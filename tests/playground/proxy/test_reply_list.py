"""The list that the proxy's page reads."""

import json
from unittest.mock import MagicMock

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from playground.proxy.capture import Facts
from playground.proxy.rows import unchecked_row
from playground.ui import proxy_replies
from playground.ui.proxy_replies import ReplyList


def listing(count):
    replies = ReplyList()
    for number in range(1, count + 1):
        row = unchecked_row(Facts("/api/chat", number=number), "Hm.")
        replies.add(json.dumps(row).encode(), b'{"source": "%d"}' % number)
    client = TestClient(Starlette(routes=replies.routes()))
    return lambda path="", **query: client.get(f"/chunkscope/replies{path}", params=query).json()


def numbers(answer):
    return [row["number"] for row in answer["replies"]]


def test_a_page_gets_only_what_it_has_not_seen_of_this_run():
    get = listing(3)
    run = get()["run"]
    assert numbers(get(run=run, seen=2)) == [3]
    assert numbers(get(run=run, seen=3)) == []
    assert numbers(get(run="earlier", seen=2)) == numbers(get(run=run, seen="-x")) == [1, 2, 3]
    assert get(f"/{run}/2") == {"source": "2"}
    assert "no longer has" in get("/earlier/2")["error"]


@pytest.mark.parametrize(("limit", "value"), [("MAX_LISTED_REPLIES", 2), ("MAX_LISTED_BYTES", 30)])
def test_the_oldest_replies_make_way(monkeypatch, limit, value):
    monkeypatch.setattr(proxy_replies, limit, value)
    get = listing(5)
    run = get()["run"]
    assert numbers(get(run=run, seen=1)) == [4, 5]
    assert "no longer has" in get(f"/{run}/3")["error"]


@pytest.mark.slow
@pytest.mark.parametrize(("space", "is_listed"), [("", True), ("someone/chunkscope", False)])
def test_a_public_server_has_no_routes_for_them(monkeypatch, space, is_listed):
    from playground.ui import server

    build = MagicMock()
    build.return_value.launch.return_value = None, "", None
    monkeypatch.setattr(server, "build_page", build)
    for name in ("RequestWorkers", "signal", "pool"):
        monkeypatch.setattr(server, name, MagicMock())
    monkeypatch.setenv("GRADIO_ANALYTICS_CACHE_FREQUENCY", "1")
    monkeypatch.setenv("SPACE_ID", space)
    monkeypatch.delenv("CHUNKSCOPE_SITE", raising=False)
    server.serve("127.0.0.1", None, replies=ReplyList())
    routes = build.return_value.launch.call_args.kwargs["app_kwargs"]["routes"]
    assert any("replies" in route.path for route in routes) == is_listed
    assert build.call_args.kwargs == {"has_proxy": is_listed, "site": None}
