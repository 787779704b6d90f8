"""Mistakes and slow answers keep the user's work and the last trace."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import SERVER_CALLS


def test_bad_tools_leave_the_last_trace_marked_stale(app):
    app.paste("kept")
    app.fill("tools", '[{"name": ')
    assert "JSON" in app.text("error")
    assert app["tools"].input_value() == '[{"name": '
    assert (app.status, app.text("client-message")) == ("stale", "content kept")
    app.fill("tools", "")
    assert (app.status, app.text("error")) == ("current", "")


@pytest.mark.not_on_site(reason="It loads no tokenizer.")
def test_an_unknown_tokenizer_is_named(app):
    app.paste("kept")
    app.select("chunking", "tokens")
    app["tokenizer"].fill("nobody/no-such-tokenizer")
    app["tokenizer"].press("Enter")
    expect(app["error"]).to_contain_text("nobody/no-such-tokenizer")
    assert app["tokenizer"].input_value() == "nobody/no-such-tokenizer"
    assert app["input"].input_value() == "kept"


def test_saved_work_in_an_unknown_format_is_kept(app):
    # The page saves its own work as it is left, so this must come after.
    app.page.evaluate(
        """addEventListener("pagehide", () => localStorage.setItem(
          "chunkscope.v1.session", JSON.stringify({work: {source: "kept", format: "gone"}})))"""
    )
    app.reload()
    assert "'gone'" in app.text("error")
    assert app["input"].input_value() == "kept"
    app.pick_format("hermes")
    assert app.text("client-message") == "content kept"


def test_an_empty_input_is_a_run_of_one_step(app):
    app.paste("")
    app.press("Home", "ArrowRight", "Space")
    assert (app.status, app.step_count, app.text("client-message")) == ("current", 1, "")


@pytest.mark.not_on_site(reason="It has no server to lose.")
def test_a_lost_server_is_reported_and_can_be_retried(app):
    app.page.route(SERVER_CALLS, lambda route: route.abort())
    app.fill("input", "kept")
    assert "no answer" in app.text("error")
    app.page.unroute(SERVER_CALLS)
    app.click("Try again")
    expect(app["client-message"]).to_have_text("content kept")


def test_the_last_keystroke_wins_over_a_slow_answer(app):
    waiting = []

    def delay(route):
        waiting.append(route)

    app.page.route(SERVER_CALLS, delay, times=1)
    with app.page.expect_request(SERVER_CALLS):
        app["input"].fill("first")
    app["input"].fill("second")
    assert app.status == "pending"
    waiting[0].continue_()
    app.settle()
    assert app.text("client-message") == "content second"
