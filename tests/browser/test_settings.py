"""Formats, chunkings, options and examples."""

import json

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from playground.inputs.examples import load_examples


def test_changing_the_format_keeps_the_text(app):
    text = '<tool_call>{"name": "moon", "arguments": {}}</tool_call>'
    app.paste(text)
    app.pick_format("hermes")
    assert app["input"].input_value() == text
    assert "moon {} valid JSON" in app.text("client-message")


def test_changing_the_chunking_keeps_the_place(app):
    app.paste("abcdefghij")
    app.go_to(2)
    app.select("chunking", "chars")
    assert app.text("step-chunk") == "h"
    app.fill("chunking-argument", "5")
    assert app.chunks.all_text_contents() == ["abcde", "fghij"]
    app.select("chunking", "whole")
    assert app.step_count == 2


@pytest.mark.not_on_site(reason="It loads no tokenizer.")
def test_a_tokenizer_in_a_folder_places_the_cuts(app, tmp_path):
    vocabulary = {"h": 0, "i": 1, "Ġ": 2, "hi": 3}
    tokenizer = Tokenizer(models.BPE(vocabulary, [("h", "i")]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path)
    app.paste("hi ih")
    app.select("chunking", "tokens")
    app["tokenizer"].fill(str(tmp_path))
    app["tokenizer"].press("Enter")
    app.settle()
    assert app.chunks.all_text_contents() == ["hi", " ", "i", "h"]
    app.go_to(1)
    assert app.text("step-token-ids") == "token 3"


def test_special_tokens_can_be_skipped_where_there_are_any_and_a_link_says_so(app, visit):
    app.paste("No markers here.", "lfm2")
    assert app["skip-special-tokens"].is_hidden()
    app.fill("input", "<|tool_call_start|>[moon()]<|tool_call_end|>")
    app.choose("Skip special tokens", "yes")
    app.go_to(1)
    assert app.text("step-stripped") == "marker stripped"
    app.click("Share")
    expect(app["share-link"]).to_contain_text("#v1.")
    other = visit(app.text("share-link"))
    assert other.text("step-stripped") == "marker stripped"
    other.choose("Skip special tokens", "auto")
    assert other.text("step-stripped") == ""
    other.press("End")
    assert "moon {} valid JSON" in other.text("client-message")


def test_the_options_reach_the_parser(app):
    app.paste("Hm.", "hermes")
    app.choose("Prompt opened reasoning", "yes")
    assert app.text("client-message") == "reasoning Hm."
    app.choose("Finish reason", "length")
    assert "length" in app.text("finish-reason")


def test_recorded_chunks_are_announced_and_can_be_taken_raw(app):
    app.paste(["a", "b"])
    assert "2 recorded chunks" in app.text("notes")
    app.choose("Read the input", "raw")
    assert app.on_tape("") == '["a", "b"]'


def test_every_example_is_offered_and_each_kind_opens(app):
    examples = load_examples()
    offered = app["examples"].locator("optgroup option").evaluate_all("o => o.map(e => e.value)")
    assert sorted(offered) == sorted(example.id for example in examples)
    for example in {example.kind: example for example in examples}.values():
        app.select("examples", example.id)
        assert (example.id, app.status) == (example.id, "current")
        assert app["input"].input_value() == example.source
        assert example.note in app.text("notes")


def test_a_real_recording_keeps_its_cuts(app):
    app.select("examples", "hermes/smollm3-write-code")
    assert app.chunks.all_text_contents() == json.loads(app["input"].input_value())
    app.press("End")
    assert "héllo 👋" in app.text("client-message")


def test_an_example_does_not_cost_the_users_text(app):
    app.paste("my own text")
    app.select("examples", "hermes/cut-off")
    app.select("examples", "pythonic/cut-off")
    app.click("Back to my text")
    expect(app["input"]).to_have_value("my own text")


def test_an_examples_settings_stay_for_an_edit_and_go_with_its_text(app):
    app.select("examples", "pythonic/cut-off")
    app.fill("input", app["input"].input_value() + "en")
    assert "find_trains" in app["tools"].input_value()
    assert "length" in app.text("finish-reason")
    app.select("examples", "pythonic/cut-off")
    app.fill("input", "[mine(x=1)]")
    assert app["tools"].input_value() == ""
    assert "tool_calls" in app.text("finish-reason")
    assert app["findings"].get_by_role("button").count() == 0


def test_work_survives_a_reload(app):
    app.paste("abcdef", "hermes")
    app.select("chunking", "chars")
    app.go_to(3)
    app.click("Switch between light and dark")
    app.reload()
    assert app["input"].input_value() == "abcdef"
    assert app.text("format-name") == "hermes"
    assert app.text("step-chunk") == "c"
    expect(app.page.locator("body.dark")).to_be_attached()
