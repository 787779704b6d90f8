"""Closing a tab ends the work that it started."""

from collections import deque

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Playground
from tests.browser.server import descendants, running_process, wait_until
from tests.playground.live.scripted_server import STALL, event, scripted_server


def test_closing_the_tab_hangs_up_on_its_stream(context, url):
    app = Playground(context.new_page(), url)
    with scripted_server([200, event(delta={"content": "a"}), STALL]) as server:
        app.stream("Server", url=server.url, model="m", mode="chat", messages="Hi")
        expect(app["client-message"]).to_have_text("content a")
        assert not server.hung_up.is_set()
        app.page.close()
        assert server.hung_up.wait(60)


@pytest.mark.not_on_site(reason="This starts a server of its own.")
def test_closing_the_tab_ends_its_hunt(context, tmp_path):
    # The hunt below has work for longer than the test waits, and the time to do it in.
    with running_process(tmp_path, CHUNKSCOPE_TIMEOUT="3600") as (server, url):
        was_busy = deque(maxlen=20)

        def is_idle():
            was_busy.append(any(p.state == "R" for p in descendants(server.pid)))
            return len(was_busy) == was_busy.maxlen and not any(was_busy)

        app = Playground(context.new_page(), url)
        app.paste("word " * 20_000, "hermes")
        app.click("Hunt")
        expect(app["hunt-tried"]).to_contain_text("two-way splits")
        wait_until(lambda: not is_idle() and any(was_busy))
        app.page.close()
        wait_until(is_idle)
