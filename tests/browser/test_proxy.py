"""The page that a proxy starts, with its list of replies."""

import json
from contextlib import closing
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

from tests.browser.axe import faults, fetch_axe
from tests.browser.server import fetch, free_port
from tests.playground.proxy.support import (
    CHAT,
    REQUEST,
    TOOLS,
    Ends,
    call_events,
    request,
    running_proxy,
    streamed,
    whole,
)

pytestmark = pytest.mark.not_on_site(reason="It has no proxy.")

MARKUP = "<img src=x onerror=alert(1)>"


def test_replies_are_listed_as_they_come_and_one_click_opens_any(visit, tmp_path):
    home, port = tmp_path / "home", free_port()
    home.mkdir()
    places = dict.fromkeys(["HOME", "TMPDIR", "CHUNKSCOPE_CACHE"], str(home))
    with (
        closing(Ends()) as ends,
        running_proxy(ends.url, "--page-port", port, cwd=home, **places) as proxy,
    ):
        ends.port, url = proxy.port, f"http://127.0.0.1:{port}"
        ends.exchange(streamed(call_events('{"harbour": "Brest"}')))  # Before the page is up.
        assert url in proxy.stderr.readline()
        app = visit(url)
        rows = app["replies"].get_by_role("button")
        expect(rows).to_have_count(1)
        refused = request(CHAT, {**REQUEST, "model": MARKUP}, "Authorization: Bearer sesame-12345")
        ends.exchange(whole(b'{"error": "sesame-12345 is wrong"}', 401), refused)
        expect(rows).to_have_count(2)
        for words in (CHAT, MARKUP, "unchecked, 1 finding", "answered 401: ************ is wrong"):
            expect(rows.first).to_contain_text(words)

        rows.first.click()
        expect(app["stepper"]).to_contain_text("The server answered 401")
        rows.last.click()
        expect(app["input"]).to_have_value(b"".join(call_events('{"harbour": "Brest"}')).decode())
        app.settle()
        assert json.loads(app["tools"].input_value())["tools"] == TOOLS
        expect(app["replies"].locator("[aria-current]")).to_contain_text("heron")
        app.reload()
        expect(rows).to_have_count(2)
        expect(app["stepper"]).to_contain_text("harbour")

        app.page.evaluate(fetch_axe(tmp_path))
        assert not faults(app.page)
        app.page.set_viewport_size({"width": 390, "height": 900})
        assert not faults(app.page, ["light"])
        assert app.page.evaluate("document.documentElement.scrollWidth") == 390

        rebound = Request(f"{url}/chunkscope/replies", headers={"Host": "rebound.example"})
        with pytest.raises(HTTPError, match="403"):
            build_opener(ProxyHandler({})).open(rebound)
    expect(app["reply-count"]).to_have_text("The proxy has stopped.")
    assert [path for path in home.rglob("*") if path.is_file()] == []
    app.page.goto("about:blank")


def test_a_page_with_no_proxy_has_no_list(app, url):
    expect(app["replies"]).to_have_count(0)
    assert not [address for address in app.requests if "/replies" in address]
    with pytest.raises(HTTPError, match="404"):
        fetch(f"{url}/chunkscope/replies")
