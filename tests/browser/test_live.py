"""Streaming into the stepper."""

import json
from threading import Event

import pytest
from playwright.sync_api import expect

from tests.browser.server import running_app
from tests.playground.live.scripted_server import BREAK, STALL, event, scripted_server

KEY = "sk-not-for-storage"
STORAGE = "JSON.stringify([localStorage, sessionStorage, document.cookie, location.href])"


def says(*words):
    return [event(delta={"content": word}) for word in words]


def chat(app, server, **fields):
    app.stream("Server", url=server.url, model="m", mode="chat", messages="Hi", **fields)


def test_a_replay_is_labelled_and_becomes_the_input(app):
    app.paste("my own text")
    app.stream("Replay", replay="hermes/smollm3-two-cities")
    app.await_recording()
    assert app.text("format-name") == "auto: hermes"
    assert app.text("client-message").count("valid JSON") == 2
    app.reload()
    assert "not a live model" in app.text("notes")
    app.click("Back to my text")
    app.settle()
    assert app["input"].input_value() == "my own text"
    assert "replay" not in app.text("notes")


def test_a_replays_label_and_tools_stay_for_an_edit_and_go_with_its_text(app):
    app.stream("Replay", replay="hermes/smollm3-negative-floats")
    app.await_recording()
    app.fill("input", app["input"].input_value() + "\n")
    assert "replay" in app.text("notes")
    assert app["tools"].input_value()
    app.fill("input", "mine")
    assert "replay" not in app.text("notes")
    assert app["tools"].input_value() == ""


def test_the_cursor_stays_where_it_was_put_or_follows_the_head(app):
    gates = [Event() for _ in range(3)]
    script = [*says("a", "b"), gates[0], *says("c"), gates[1], *says("d"), gates[2]]
    with scripted_server([200, *script, event(delta={}, finish_reason="stop")]) as server:
        chat(app, server)
        expect(app["client-message"]).to_have_text("content ab")
        assert app["tape"].locator(".flush").count() == 0
        app.page.keyboard.press("ArrowLeft")
        gates[0].set()
        expect(app["step-count"]).to_have_text("3")
        assert app.step == 1
        app.click("Follow")
        gates[1].set()
        expect(app["step-chunk"]).to_have_text("d")
        app.go_to(2)
        gates[2].set()
        app.await_recording()
    assert (app.step, app.step_count, app.text("error")) == (2, 5, "")


def test_stop_hangs_up_and_keeps_the_recording_but_not_the_key(app):
    with scripted_server([200, *says("a", "b"), STALL]) as server:
        chat(app, server, key=KEY)
        expect(app["client-message"]).to_have_text("content ab")
        app.click("Stop")
        app.await_recording()
        assert server.hung_up.wait(60)
    assert server.requests[0][1]["Authorization"] == f"Bearer {KEY}"
    assert app.chunks.all_text_contents() == ["a", "b"]
    assert "length" in app.text("finish-reason")
    stored = app.page.evaluate(STORAGE)
    assert "choices" in stored
    assert KEY not in stored + app.page.content()


def test_a_refusal_keeps_the_input_and_a_break_keeps_the_steps(app):
    app.paste("kept")
    shown = Event()  # A browser drops what it has not handed on when the connection breaks.
    if not app.on_site:
        shown.set()
    with scripted_server([401, "{}"], [200, *says("a", "b"), shown, BREAK]) as server:
        chat(app, server)
        expect(app["live-error"]).to_contain_text("401")
        assert app["input"].input_value() == app.on_tape("") == "kept"
        app.click("Start")
        expect(app["client-message"]).to_have_text("content ab")
        shown.set()
        app.await_recording()
    assert "broke" in app.text("error")
    assert (app.status, app.chunks.all_text_contents()) == ("current", ["a", "b"])


@pytest.mark.not_on_site(reason="This starts a server of its own.")
def test_a_public_server_offers_its_endpoints_and_no_url(visit, tmp_path):
    with scripted_server([200, *says("a"), "data: [DONE]\n\n"]) as server:
        listed = [{"name": "demo", "url": server.url, "model": "m", "key_variable": "DEMO_KEY"}]
        variables = {"CHUNKSCOPE_ENDPOINTS": json.dumps(listed), "DEMO_KEY": KEY}
        with running_app(tmp_path, SPACE_ID="someone/chunkscope", **variables) as url:
            app = visit(url)
            app.stream("Server", endpoint="demo", mode="chat", messages="Hi")
            app.await_recording()
            assert app.text("client-message") == "content a"
            assert app["live-endpoint"].locator("option").all_text_contents() == ["demo (m)"]
            assert app["live-url"].count() == app["live-key"].count() == 0
            assert KEY not in app.page.content()
            assert server.url not in app.page.content()
