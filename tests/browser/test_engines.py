"""Choosing an engine, and stepping through the kind of trace that a real one gives."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import SERVER_CALLS

SWALLOWED = {"level": "exception", "message": "KeyError: <b>x</b>", "file": "p.py", "line": 7}
CRASHED_TRACE = {
    "version": 1,
    "engine": {"name": "vllm", "version": "0", "tool_parser": "p", "reasoning_parser": None},
    "text": "abcdef",
    "format": "hermes",
    "chunking": "chars:2",
    "steps": [
        {
            "end": 2,
            "held_from": None,
            "held_text": "A",
            "changed": {"p.n": "1"},
            "logs": [SWALLOWED],
        },
        {"end": 4},
    ],
    "message": {"finish_reason": None},
    "result": None,
    "failure": {"kind": "crash", "message": "It exited.", "step": 1},
}


def test_a_missing_engine_says_how_to_install_it_and_keeps_the_text(app):
    app.fill("input", "kept")
    lack = "needs a server" if app.on_site else "not installed"
    expect(app["engine-picker"]).to_contain_text(f"vLLM ({lack})")
    app.select("engine-picker", "vllm")
    assert "chunkscope engines install vllm" in app.text("error")
    assert (app.status, app["input"].input_value()) == ("stale", "kept")


@pytest.mark.not_on_site(reason="It starts no engine.")
def test_a_slow_engine_is_announced_and_does_not_hold_up_the_built_in_one(app):
    held = []

    def hold(route):
        held.append(route)

    app.page.route(SERVER_CALLS, hold, times=1)
    with app.page.expect_request(SERVER_CALLS):
        app["engine-picker"].select_option("vllm")
    assert "Starting vLLM" in app["stepper"].get_attribute("data-waiting")
    app["input"].fill("quick")
    app.select("engine-picker", "builtin")
    assert app.text("client-message") == "content quick"
    with app.page.expect_response(SERVER_CALLS):
        held[0].continue_()
    assert (app.status, app.text("error")) == ("current", "")


def test_logs_attributes_and_the_chunk_that_crashed(app):
    app.page.route(SERVER_CALLS, lambda r: r.fulfill(json={"trace": CRASHED_TRACE}))
    app.fill("input", "abcdef")
    assert "crashed on this chunk" in app.text("step-failure")
    assert app.text("step-chunk") == app["tape"].locator(".failed").text_content() == "cd"
    assert "2 characters never read" in app.text("tape")
    assert "at step 1: KeyError" in app.text("step-logs")
    app.click("Previous log line")
    assert app.text("step-logs") == "swallowed KeyError: <b>x</b>p.py:7"
    assert (app.text("step-changed"), app.text("step-held")) == ("p.n 1", "A")
    assert "not reported" in app["step-stack"].get_attribute("data-placeholder")
