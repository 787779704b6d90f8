"""The history in a real browser's storage. `tests/js/history*.test.js` has its rules."""

import json

from playwright.sync_api import expect

from tests.browser.test_share import fragment
from tests.frozen.surface import FROZEN
from tests.playground.live.scripted_server import STALL, event, scripted_server


def runs(app):
    app.click("History")
    return app["runs"].get_by_role("listitem")


def follow_link(app, source):
    link = fragment(json.dumps({"source": source}).encode())
    app.page.evaluate("(link) => { location.hash = link; }", link)
    expect(app["input"]).to_have_value(source)
    app.settle()


def test_a_run_is_named_downloaded_deleted_and_opened_again_at_its_step(app):
    assert app.page.get_by_role("button", name="History").count() == 0
    app.fill("input", "[mine(x=1)]")
    app.go_to(2)
    app.open_tab("Learn")
    follow_link(app, "shared")
    assert app["stepper"].is_visible()
    mine = runs(app).filter(has_text="[mine(x=1)]")
    assert "pythonic · built-in · step 2" in mine.text_content()
    mine.get_by_label("Name").fill("My call")
    with app.page.expect_download() as download:
        mine.get_by_role("button", name="Download").click()
    mine.get_by_role("button", name="Delete").click()
    expect(mine).to_have_count(0)
    app.page.keyboard.press("Escape")
    app.upload(download.value.path().read_bytes())
    expect(app["input"]).to_have_value("[mine(x=1)]")
    app.settle()
    assert app.step == 2
    assert runs(app).first.get_by_label("Name").input_value() == "My call"


def test_a_stream_outlasts_a_reload_and_a_link(app):
    scripts = [[200, event(delta={"content": word}), STALL] for word in ("first", "second")]
    with scripted_server(*scripts) as server:
        app.stream("Server", url=server.url, model="m", mode="chat", messages="Hi")
        expect(app["client-message"]).to_have_text("content first")
        app.reload()
        assert app.text("client-message") == "content first"
        assert "reloaded before the stream ended" in app.text("error")
        app.stream("Server", url=server.url, model="m", mode="chat", messages="Hi")
        expect(app["client-message"]).to_have_text("content second")
        follow_link(app, "shared")
    runs(app).get_by_text("second").click()
    expect(app["client-message"]).to_have_text("content second")


def test_two_tabs_keep_their_own_work_however_long(app, visit, url):
    other = visit(url)
    long = "long " * 5000
    app.fill("input", long)
    other.fill("input", "short")
    for tab, text in ((app, long), (other, "short")):
        tab.reload()
        assert tab["input"].input_value() == text
    assert runs(other).count() == 2


def test_a_saved_trace_sets_the_pickers_and_is_compared_with_ours(app):
    app.select("chunking", "whole")
    app.upload((FROZEN / "trace-v1-vllm.json").read_bytes())
    expect(app["engine-picker"]).to_have_value("vllm")
    assert (app.step_count, app["tool-parser"].input_value()) == (8, "pythonic")
    app.open_tab("Compare")
    app.settle("comparison")
    assert "They conflict" in app.text("conflict")
    app.page.get_by_label("Every engine").check()
    app.settle("verdicts")
    assert app["verdict-builtin"].get_attribute("data-verdict") == "sound"
    app.open_tab("Debug")
    app.click("Hunt")
    expect(app["hunt-error"]).to_contain_text("engines install vllm")
    app.page.keyboard.press("Escape")
    app.click("Run it again")
    expect(app["error"]).to_contain_text("engines install vllm")
    app.click("Clear: engine vLLM")
    app.settle()
    assert app.text("engine").startswith("engine builtin")
