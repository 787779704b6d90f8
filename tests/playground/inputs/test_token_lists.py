"""A server's deltas are checked against the tokens that it lists, if those are all there."""

import json

import pytest
from tokenizers import Tokenizer, decoders, models
from transformers import PreTrainedTokenizerFast

from playground.exports import export
from playground.model.settings import Settings
from playground.model.trace import chunks_of
from playground.service.runs import parse_source
from tests.playground.inputs import typed_replies as t
from tests.playground.inputs.replies import chunk, entry, kinds, run, sent_calls
from tests.playground.inputs.token_lists import (
    DELTAS,
    OUTPUT,
    TOKENS,
    arguments,
    logprobs,
    stream,
    with_delta,
)
from tests.playground.inputs.typed_replies import placed

MESSAGE = {"content": "On it.", "tool_calls": [entry("tide", '{"days": 2.50}', id="a")]}
LOST = [DELTAS[0], *[{}] * 6]


def whole(**choice):
    return json.dumps({"choices": [{"index": 0, "finish_reason": "tool_calls", **choice}]})


@pytest.mark.parametrize("total", [None, 7, 8])
def test_each_step_has_the_models_chunk_and_the_servers_delta(total):
    trace = run(stream(total=total))
    assert (trace["engine"]["name"], trace["verdict"], kinds(trace)) == ("server", "sound", [])
    assert chunks_of(trace) == TOKENS
    assert ["delta" in step for step in trace["steps"][:-1]] == list(map(bool, DELTAS))


@pytest.mark.parametrize(
    ("source", "found"),
    [
        (stream(with_delta(4, arguments("25"))), ("unexpected_result", 4, "parser")),
        (stream(with_delta(1, {"content": "<tool_call>"})), ("marker_leaked", 1, "parser")),
        (stream(LOST, finish="stop"), ("input_lost", 7, "parser")),
        (stream([{}] * 6, TOKENS[1:], finish="stop"), ("input_lost", 6, "parser")),
        (stream(finish="stop"), ("wrong_finish_reason", 7, "parser")),
        (stream([{"content": t} for t in TOKENS], finish="stop"), ("call_as_content", 1, "setup")),
    ],
)
def test_what_the_server_got_wrong(source, found):
    trace = run(source)
    assert placed(trace)[0] == found
    assert trace["summary"].startswith("The server" if found[2] == "parser" else "The set-up")
    assert placed(run(json.dumps(trace), format="hermes")) == placed(trace)
    assert parse_source(source, Settings())[1][0] == trace["summary"]
    assert trace["findings"][0]["message"] in export(trace, "markdown")[1]


def test_a_broken_call_is_the_models_fault():
    tokens = [token.replace('"tide", ', '"tide" ') for token in TOKENS]
    trace = run(stream([{"content": token} for token in tokens], tokens, finish="stop", total=8))
    assert {cause for _, _, cause in placed(trace)} == {"model"}


@pytest.mark.parametrize("total", [None, 8])
@pytest.mark.parametrize(("deltas", "finish"), [(DELTAS, "tool_calls"), (LOST, "stop")])
def test_a_list_without_the_held_tokens_checks_nothing(deltas, finish, total):
    trace = run(stream(deltas, finish=finish, total=total, drops_held=True))
    assert (trace["verdict"], kinds(trace)) == ("unchecked", [])
    assert "incomplete" in trace["summary"] or "include_usage" in trace["summary"]


def test_held_tokens_may_come_with_the_next_delta():
    source = chunk(delta=DELTAS[0], logprobs=logprobs(TOKENS[0]))
    call = {"tool_calls": [entry("tide", '{"days": 3}', index=0, id="a")]}
    trace = run(source + chunk("tool_calls", delta=call, logprobs=logprobs(*TOKENS[1:])))
    assert (chunks_of(trace), placed(trace)) == (TOKENS, [("unexpected_result", 6, "parser")])


def test_a_character_goes_to_the_token_that_completes_it_and_a_stop_to_none():
    tokens = [b"\xe6\x9d", b"\xb1!", "<|im_end|>"]
    trace = run(stream([{}, {"content": "東!"}, {}], tokens, finish="stop", total=3))
    assert (chunks_of(trace), trace["verdict"]) == (["", "東!", ""], "sound")


def test_a_thinking_block_in_the_content_means_no_reasoning_parser():
    tokens = ["<think>", "Hm.", "</think>", "Six."]
    trace = run(stream([{"content": token} for token in tokens], tokens, finish="stop", total=5))
    assert placed(trace) == [("marker_leaked", 0, "setup")]


def test_reasoning_that_the_prompt_opened_is_no_fault():
    trace = run(stream([{"reasoning": "Hm"}], ["Hm"], finish="length", total=1))
    assert (trace["verdict"], kinds(trace)) == ("unchecked", [])


def test_types_that_only_the_tools_could_give_are_not_judged_without_them():
    tokens = [
        "<tool_call>\n<function=tide>\n",
        "<parameter=days>\n2\n</parameter>\n</function>\n</tool_call>",
    ]
    tools = '[{"name": "tide", "parameters": {"days": "int"}}]'
    for sent, alone, with_tools in (
        ("2", "unchecked", "sound"),
        ('"2"', "unchecked", "faulty"),
        ("3", "faulty", "faulty"),
    ):
        source = stream([DELTAS[2], arguments(f'{{"days": {sent}}}')], tokens, total=3)
        assert (run(source)["verdict"], run(source, tools=tools)["verdict"]) == (alone, with_tools)


def test_a_parser_replays_the_tokens():
    trace = run(stream(LOST, finish="stop"), reparse=True)
    assert (trace["engine"]["name"], chunks_of(trace), kinds(trace)) == ("builtin", TOKENS, [])
    assert sent_calls(trace) == [("tide", '{"days": 2.50}')]


@pytest.mark.parametrize(
    "source",
    [
        whole(message=MESSAGE, logprobs=logprobs(*TOKENS)),
        whole(message=MESSAGE, logprobs={"content": [{"token": token} for token in TOKENS]}),
        json.dumps({"message": MESSAGE, "done": True, "logprobs": logprobs(*TOKENS)["content"]}),
        whole(text=OUTPUT, logprobs={"tokens": TOKENS}),
        whole(text=OUTPUT.replace("<tool_call>", ""), logprobs={"tokens": TOKENS}),
        json.dumps(
            {
                "content": OUTPUT,
                "stop": True,
                "completion_probabilities": logprobs(*TOKENS)["content"],
            }
        ),
    ],
)
def test_a_whole_reply_gives_the_cuts(source):
    trace = run(source)
    assert (chunks_of(trace), trace["verdict"], kinds(trace)) == (TOKENS, "sound", [])


def test_tokens_of_the_text_alone_are_not_the_output():
    part = {**t.TEXT, "logprobs": logprobs("Look", "ing.")["content"]}
    said = {**t.SAID, "content": [part]}
    trace = run(json.dumps({**t.RESPONSE, "output": [said, t.CALL]}))
    assert (trace["engine"]["name"], kinds(trace)) == ("client", [])
    assert chunks_of(run(json.dumps({**t.RESPONSE, "output": [said]}))) == ["Look", "ing."]


def test_a_responses_stream_keeps_each_finding_at_its_event():
    events = t.response_of(
        *t.item(
            0,
            t.SAID,
            {"content": []},
            *[
                ("content_part.added", {}),
                (
                    "output_text.delta",
                    {"delta": "Looking.", "logprobs": logprobs("Look", "ing.")["content"]},
                ),
                ("output_text.done", {"text": "Look", "logprobs": logprobs("Look")["content"]}),
            ],
        )
    )
    trace = run(t.sse(events))
    assert (trace["text"], placed(trace)) == ("Looking.", [("done_differs", 5, "parser")])
    assert "output_text.done" in trace["steps"][5]["event"]


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    backend = Tokenizer(models.WordLevel({token: n for n, token in enumerate(TOKENS)}, TOKENS[0]))
    backend.decoder = decoders.Fuse()
    folder = tmp_path_factory.mktemp("tokenizer")
    PreTrainedTokenizerFast(tokenizer_object=backend).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    "source",
    [
        "".join(chunk(delta=d, token_ids=[n]) for n, d in enumerate(DELTAS)) + chunk("tool_calls"),
        whole(message=MESSAGE, token_ids=list(range(7))),
        whole(message=MESSAGE, logprobs=logprobs(*(f"token_id:{n}" for n in range(7)))),
    ],
)
def test_ids_need_a_tokenizer(source, tokenizer):
    trace = run(source)
    assert (trace["verdict"], "Name the tokenizer" in trace["summary"]) == ("unchecked", True)
    trace = run(source, tokenizer=tokenizer)
    assert (chunks_of(trace), trace["verdict"]) == (TOKENS, "sound")
    assert [step["token_ids"] for step in trace["steps"][:-1]] == [[n] for n in range(7)]
