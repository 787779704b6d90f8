"""The Messages and Responses APIs, and listed tokens, on the page."""

import json

from playwright.sync_api import expect

from tests.playground.inputs import token_lists
from tests.playground.inputs import typed_replies as t
from tests.playground.inputs.replies import chunk
from tests.playground.live.scripted_server import scripted_server


def test_a_live_messages_stream_shows_each_event_as_it_was_sent(app):
    with scripted_server((200, t.sse(t.BROKEN["end_turn"][0]))) as server:
        app.stream("Server", url=server.url, model="m", mode="messages", messages="Hi")
        app.await_recording()
    assert "The stop_reason is end_turn" in app.text("stepper")
    app.go_to(9)
    shown = json.loads(app.text("step-sse").removeprefix("data: "))
    assert shown == t.MESSAGES[8]


def test_a_step_has_the_models_token_and_the_servers_delta(app):
    app.paste(token_lists.stream(token_lists.with_delta(4, token_lists.arguments("25"))), "auto")
    app.go_to(5)
    assert (app.text("step-chunk"), app.text("engine")) == ("2.50", "parsed by the server")
    assert app.text("step-delta").endswith("arguments 25")
    app.click("Replay the tokens on our parser")
    expect(app["engine"]).to_contain_text("builtin")
    expect(app.chunks).to_have_count(len(token_lists.TOKENS))
    app.click("Back to the server's deltas")
    expect(app["engine"]).to_have_text("parsed by the server")


def test_listed_ids_bring_the_tokenizer_field(app):
    app.paste(chunk("stop", delta={"content": "a"}, token_ids=[7]), "auto")
    expect(app["ids-tokenizer"]).to_be_visible()
