"""Chunkscope's plugin, loaded by SGLang's own loader and run in its own serving code."""

import json
import re
import shlex

import pytest

from parsers import parse, write
from parsers.inspection import all_formats, resolve_format
from playground.engines import registry
from playground.model.errors import InputError
from playground.plugins.writing import write_plugin
from tests.engines.samples_support import CALLS
from tests.engines.sglang_support import HELLO, TOOLS, agreed, serve, started_probe

ADAPTER = registry.get("sglang").adapter()
SERVED = [format for format in all_formats() if ADAPTER.serves(format, "1.0.1")]
SENT = [["tide", '{"port": "Brest", "days": 2}'], ["moon", "{}"]]
TURN = write("hermes", reasoning="Hm.", content="Wait.", tool_calls=CALLS)
each_format = pytest.mark.parametrize("format", SERVED, ids=lambda format: format.name)


def pieces(text, size=7):
    return [text[at : at + size] for at in range(0, len(text), size)]


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    written = write_plugin(ADAPTER, str(tmp_path_factory.mktemp("p")), resolve_format("hermes"))
    with started_probe(written.environment) as ask:
        before = ask("parse_flags", shlex.split(written.flags))
        ask("load")
        yield ask, before, ask("parse_flags", shlex.split(written.flags))


@pytest.fixture
def probe(started):
    return started[0]


def test_the_printed_flags_pass_sglangs_checks_once_its_loader_has_run(started):
    _, before, after = started
    assert "invalid choice: 'chunkscope_hermes'" in before
    assert after == ["chunkscope_hermes"] * 2


@each_format
def test_streamed_and_whole_agree_with_the_builtin_parser(probe, format):
    thought = {"reasoning": "Hm.", "starts_in_reasoning": False} if format.thinking else {}
    text = write(format.name, tool_calls=CALLS, **thought)
    ours = parse(text, format.name, tools=TOOLS, starts_in_reasoning=False)
    message = agreed(serve(probe, format.name, pieces(text)))
    calls = [[call.name, call.arguments] for call in ours.tool_calls]
    assert (len(calls), message["calls"], message["finish_reason"]) == (2, calls, "tool_calls")
    assert (message["reasoning"], message["content"]) == (ours.reasoning or "", ours.content or "")
    # As on /v1/responses, where one detector hands text to the other. Neither is told of a stop
    # token, which is all that closes Beam's last call.
    text += "<|call|>" * (format.name == "beam")
    case = {"name": f"chunkscope_{format.name}", "tools": TOOLS, "text": text}
    thought, content, found = probe("detectors_alone", case)
    assert (thought.strip(), content.strip(), found) == ((ours.reasoning or "").strip(), "", calls)


@each_format
def test_the_scheduler_gets_the_tokens_that_end_thinking(probe, format):
    tokens = probe("think_end", {"name": f"chunkscope_{format.name}", "tokens": format.tokens})
    assert "".join(tokens) == (format.thinking.spellings[0][1] if format.thinking else "</think>")


@pytest.mark.parametrize(
    ("tool", "reasoning"), [("chunkscope_hermes", "qwen3"), ("qwen", "chunkscope_hermes")]
)
def test_each_parser_works_beside_a_stock_one(probe, tool, reasoning):
    message = agreed(
        serve(probe, "hermes", re.findall(r"<.*?>|[^<]{1,4}", TURN), parsers=[tool, reasoning])
    )
    assert (message["reasoning"].strip(), message["content"].strip()) == ("Hm.", "Wait.")
    assert message["calls"] == SENT


def test_the_tool_parser_alone_leaves_thinking_in_the_content(probe):
    message = agreed(serve(probe, "hermes", pieces(TURN), parsers=["chunkscope_hermes", None]))
    assert (message["reasoning"], message["calls"]) == ("", SENT)
    assert "".join(message["content"].split()) == "<think>Hm.</think>Wait."


@pytest.mark.parametrize(
    "way",
    [{"parsers": [None, "chunkscope_hermes"]}, {"tool_choice": "none"}, {"tools": None}],
    ids=["no tool parser", "tool_choice none", "no tools"],
)
def test_with_no_calls_to_read_only_reasoning_is_separated(probe, way):
    message = agreed(serve(probe, "hermes", pieces(TURN), **way))
    assert (message["reasoning"].strip(), message["calls"]) == ("Hm.", [])
    assert message["content"].strip() == TURN[TURN.index("Wait.") :]


def test_a_call_inside_thinking_ends_it(probe):
    text = "Hm." + write("qwen3_coder", tool_calls=CALLS, starts_in_reasoning=False)
    message = agreed(serve(probe, "qwen3_coder", pieces(text), prompt="<think>\n"))
    assert (message["reasoning"], message["calls"]) == ("Hm.", SENT)


@pytest.mark.parametrize(
    ("prompt", "text", "reasoning", "waits"),
    [("<think>\n", "Hm.</think>Six.", "Hm.", True), ("<think></think>\n", "Six.", "", False)],
)
def test_the_prompt_says_whether_thinking_is_open(probe, prompt, text, reasoning, waits):
    reply = serve(probe, "hermes", pieces(text), prompt=prompt)
    message = agreed(reply)
    assert (message["reasoning"], message["content"], reply["waits"]) == (reasoning, "Six.", waits)


def test_markers_are_kept_for_the_parser_and_other_special_tokens_are_dropped(probe):
    reply = serve(probe, "mistral", ["[THINK]Hm.[/THINK]", "Si<|pad|>x."], tools=None)
    message = agreed(reply)
    assert (reply["skips"], message["reasoning"], message["content"]) == (False, "Hm.", "Six.")


def test_ids_have_the_models_shape_and_never_repeat(probe):
    for way in ("stream", "whole"):
        [message] = serve(probe, "mistral", [write("mistral", tool_calls=CALLS)])[way]
        assert [bool(re.fullmatch(r"[A-Za-z0-9]{9}", id)) for id in message["ids"]] == [True] * 2
        text = write("kimi_k2", tool_calls=CALLS, starts_in_reasoning=False)
        [message] = serve(probe, "kimi_k2", pieces(text))[way]
        assert message["ids"] == ["functions.tide:0", "functions.moon:1"]
        call = {"id": "functions.tide:0", "function": {"name": "tide", "arguments": "{}"}}
        history = [*HELLO, {"role": "assistant", "tool_calls": [call]}]
        history.append({"role": "tool", "tool_call_id": call["id"], "content": "High."})
        [message] = serve(probe, "kimi_k2", pieces(text), messages=history)[way]
        assert message["ids"] == ["functions.tide:1", "functions.moon:1"]


@pytest.mark.parametrize("format", ["hermes", "pythonic", "qwen3_coder"])
def test_tool_choice_holds_the_model_to_its_own_format(probe, accepts, format):
    both, moon = (write(format, tool_calls=calls) for calls in (CALLS, CALLS[1:]))
    required = serve(probe, format, pieces(both), tool_choice="required")
    tag = json.loads(required["structural_tag"])
    assert (agreed(required)["calls"], required["json_schema"]) == (SENT, None)
    assert (accepts(tag, both), accepts(tag, "No."), required["waits"]) == (True, False, False)
    choice = {"type": "function", "function": {"name": "moon"}}
    named = serve(probe, format, pieces(moon), tool_choice=choice)
    tag = json.loads(named["structural_tag"])
    assert (agreed(named)["calls"], accepts(tag, moon), accepts(tag, both)) == (
        SENT[1:],
        True,
        False,
    )


def test_only_a_strict_tool_gives_auto_a_grammar(probe, accepts):
    assert serve(probe, "hermes", ["Hi."])["structural_tag"] is None
    strict = [{**tool, "function": {**tool["function"], "strict": True}} for tool in TOOLS]
    tag = json.loads(serve(probe, "hermes", ["Hi."], tools=strict)["structural_tag"])
    good = write("hermes", tool_calls=CALLS)
    assert [accepts(tag, text) for text in ("Hi.", good, good.replace("2", "[]"))] == [1, 1, 0]


def test_without_parallel_calls_one_is_allowed_and_sent(probe, accepts):
    both = write("hermes", tool_calls=CALLS)
    reply = serve(probe, "hermes", [both], tool_choice="required", parallel_tool_calls=False)
    assert agreed(reply)["calls"] == SENT[:1]
    assert not accepts(json.loads(reply["structural_tag"]), both)


def test_each_choice_is_read_by_itself(probe):
    reply = serve(probe, "hermes", pieces(TURN), pieces("<think>No.</think>Six.", 3))
    for way in ("stream", "whole"):
        found = [(each["reasoning"].strip(), each["calls"]) for each in reply[way]]
        assert found == [("Hm.", SENT), ("No.", [])]


@pytest.mark.parametrize("reasoning", ["chunkscope_pythonic", None])
@pytest.mark.parametrize(
    "ending",
    [
        {"type": "length"},
        {"type": "abort"},
        {"type": "stop", "matched": "3"},
        {"type": "stop", "matched": 51},
    ],
    ids=["length", "abort", "a stop string", "the client's stop token"],
)
def test_a_cut_off_call_is_never_completed(probe, ending, reasoning):
    way = {"ending": ending, "parsers": ["chunkscope_pythonic", reasoning], "stop_token_ids": [51]}
    reply = serve(probe, "pythonic", ["[tide(", "days=12"], **way)
    [[name, arguments]] = reply["stream"][0]["calls"]
    assert (name, "}" in arguments, reply["whole"][0]["calls"]) == ("tide", False, [])


def test_a_call_that_the_turn_itself_closes_is_finished(probe):
    text = write("harmony", tool_calls=CALLS[:1]).removesuffix("<|call|>")
    assert agreed(serve(probe, "harmony", pieces(text)))["calls"] == SENT[:1]


def test_reasoning_can_be_held_back_or_left_in_the_content(probe):
    assert agreed(serve(probe, "hermes", pieces(TURN), stream_reasoning=False))["calls"] == SENT
    message = agreed(serve(probe, "hermes", pieces(TURN), separate_reasoning=False))
    assert ("<think>" in message["content"], message["calls"]) == (True, SENT)


def test_what_sglang_prevents_is_said(tmp_path):
    assert "Ergo" in write_plugin(ADAPTER, str(tmp_path), resolve_format("ergo")).notes[0]
    with pytest.raises(InputError, match="letters, digits and underscores"):
        write_plugin(ADAPTER, str(tmp_path / "my-plugin.py"))
