"""Inputs that are more than text: a server's events, token ids and saved traces."""

import json

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer, decoders, models
from transformers import PreTrainedTokenizerFast

from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.playground.live.scripted_server import event


def test_markup_that_leaked_into_deltas_is_parsed_again_in_one_click(app):
    pieces = ["<tool_call>", '{"name": "moon", "arguments": {}}', "</tool_call>"]
    app.fill("input", "".join(event(delta={"content": piece}) for piece in pieces))
    leaked = f"content {''.join(pieces)}"
    assert (app.text("client-message"), app.text("engine")) == (leaked, "parsed by the server")
    app.click("Parse the content again")
    app.settle()
    assert "moon {} valid JSON" in app.text("client-message")
    app.click("Back to the server's deltas")
    app.settle()
    assert app.text("client-message") == leaked


def test_the_finish_reason_is_the_recorded_one_unless_chosen(app):
    app.fill("input", event(text="a") + event(text="b", finish_reason="length"))
    assert "length" in app.text("finish-reason")
    app.choose("Finish reason", "stop")
    assert "stop" in app.text("finish-reason")


@pytest.mark.not_on_site(reason="It loads no tokenizer.")
def test_token_ids_are_decoded_and_shown_with_their_steps(app, tmp_path):
    tokenizer = Tokenizer(models.BPE({"h": 0, "i": 1, "hi": 2}, [("h", "i")]))
    tokenizer.decoder = decoders.ByteLevel()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path)
    assert app["ids-tokenizer"].is_hidden()
    app.fill("input", "token_ids = [2, 1, 0]")
    app["ids-tokenizer"].fill(str(tmp_path))
    app["ids-tokenizer"].press("Enter")
    app.settle()
    app.go_to(1)
    assert (app.text("step-chunk"), app.text("step-token-ids")) == ("hi", "token 2")


def test_a_saved_trace_opens_as_stored_even_over_its_own_example(app):
    trace = trace_source(app["input"].input_value(), Settings())
    trace["engine"]["version"] = "0.0.1"
    app.fill("input", json.dumps(trace))
    assert app.text("engine") == "engine builtin 0.0.1"


def test_a_capture_is_chosen_only_where_there_are_several(app):
    assert app["capture"].is_hidden()
    replies = [event(text=text, finish_reason="stop") for text in ("One.", "Two.")]
    app.fill("input", "".join(replies))
    assert app.text("client-message") == "content One."
    app["capture"].select_option("2")
    app.settle()
    assert app.text("client-message") == "content Two."
    app.fill("input", replies[0])
    assert (app.text("client-message"), app["capture"].is_hidden()) == ("content One.", True)


def test_a_link_carries_the_capture(app, visit):
    app.fill("input", "".join(event(text=text, finish_reason="stop") for text in ("One.", "Two.")))
    app["capture"].select_option("2")
    app.settle()
    app.click("Share")
    expect(app["share-link"]).to_contain_text("#v1.")
    other = visit(app.text("share-link"))
    assert (other["capture"].input_value(), other.text("client-message")) == ("2", "content Two.")
