"""What the real servers do about a request: its `tool_choice`, and its special tokens."""

import json

import pytest

from parsers import write
from playground.engines import registry
from playground.engines.host import config
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.engines.samples_support import CALLS, both
from tests.parsers.support import TOOLS

NAMED = {"type": "function", "function": {"name": "tide"}}
ARRAY = json.dumps([{"name": "tide", "parameters": CALLS[0]["arguments"]}])
LFM2_MARKERS = ["<|tool_call_start|>", "<|tool_call_end|>"]
SPECIAL = ("harmony", "lfm2", "internlm", "mistral", "gemma4")

SILENT_PLUGIN = """\
from vllm.tool_parsers import ToolParserManager

class Mine(ToolParserManager.get_tool_parser("lfm2")):
    def adjust_request(self, request):
        return request

ToolParserManager.register_module("mine", module=Mine)
"""


def run(engine, format, body=(), text=None, calls=CALLS, **settings):
    text = text or write(format, tool_calls=calls, starts_in_reasoning=False)
    tools = json.dumps({"tools": TOOLS, **dict(body)})
    return trace_source(text, Settings(format, tools, False, raw=True, engine=engine, **settings))


def said(trace, words):
    return any(words in note for note in trace["notes"])


@pytest.mark.parametrize(
    ("engine", "format", "body", "text", "rules", "count"),
    [
        ("vllm", "hermes", {"tool_choice": "none"}, None, ["calls_as_content"], 0),
        ("vllm", "qwen3_coder", {"tool_choice": "none"}, None, ["calls_dropped"], 0),
        ("vllm", "harmony", {"tool_choice": "none"}, None, ["calls_dropped"], 0),
        ("vllm", "kimi_k3", {"tool_choice": "none"}, None, ["calls_dropped"], 0),
        ("vllm", "hermes", {"parallel_tool_calls": False}, None, ["first_call_only"], 1),
        ("vllm", "hermes", {"tool_choice": "required"}, None, None, 2),
        ("vllm", "hermes", {"tool_choice": NAMED}, None, ["stop_after_call"], 2),
        ("vllm", "pythonic", {"tool_choice": "required"}, ARRAY, ["json_calls"], 1),
        (
            "vllm",
            "pythonic",
            {"tool_choice": NAMED},
            json.dumps(CALLS[0]["arguments"]),
            ["json_arguments", "stop_after_call"],
            1,
        ),
        ("sglang", "hermes", {"tool_choice": "none"}, None, ["calls_as_content"], 0),
        ("sglang", "hermes", {"tool_choice": NAMED}, None, None, 2),
        ("sglang", "hermes", {"parallel_tool_calls": False}, None, None, 2),
        ("sglang", "pythonic", {"tool_choice": "required"}, ARRAY, ["json_calls"], 1),
        ("transformers", "hermes", {"tool_choice": "none"}, None, None, 2),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_engine_obeys_the_request_and_is_not_blamed(engine, format, body, text, rules, count):
    trace = run(engine, format, body, text)
    assert trace.get("call_rules") == rules
    assert [message["tool_calls"] for message in both(trace)] == [CALLS[:count]] * 2
    assert [finding for finding in trace["findings"] if finding["cause"] == "parser"] == []
    assert trace["verdict"] != "faulty"
    again = trace_source(json.dumps(trace), Settings(engine=engine))
    assert (both(again), again.get("call_rules")) == (both(trace), rules)


@pytest.mark.parametrize("engine", ["sglang", "transformers"])
def test_a_note_says_what_an_engine_does_not_use(engine):
    assert said(run(engine, "hermes", {"parallel_tool_calls": False}), "parallel_tool_calls")


@pytest.mark.parametrize("engine", ["vllm", "sglang"])
def test_a_forced_call_that_is_not_the_json_of_the_servers_grammar_is_the_setups_fault(engine):
    trace = run(engine, "pythonic", {"tool_choice": "required"})
    assert trace["call_rules"] == ["not_json"]
    assert {finding["cause"] for finding in trace["findings"]} == {"setup"}


@pytest.mark.parametrize("format", SPECIAL)
@pytest.mark.parametrize("engine", ["vllm", "sglang"])
def test_a_formats_own_parser_keeps_its_special_tokens(engine, format):
    assert "stripped" not in run(engine, format, calls=CALLS[:1])


@pytest.mark.parametrize("chunking", ["whole", "chars:3"])
@pytest.mark.parametrize("engine", ["builtin", "vllm", "sglang", "transformers"])
def test_forced_skipping_loses_the_call_and_is_the_setups_fault(engine, chunking):
    trace = run(engine, "hermes", skip_special_tokens=True, chunking=chunking)
    assert trace["stripped"] == ["<tool_call>", "</tool_call>"]
    for message in both(trace):
        assert "tool_call>" not in message["content"]
        assert message["tool_calls"] == []
    assert "stripped_markers" in [finding["kind"] for finding in trace["findings"]]
    assert {finding["cause"] for finding in trace["findings"]} == {"setup"}
    assert trace["verdict"] == "unchecked"


def test_a_vllm_parser_that_does_not_turn_skipping_off_loses_its_markers(tmp_path):
    (tmp_path / "mine.py").write_text(SILENT_PLUGIN)
    config.configure(plugins={"vllm": str(tmp_path / "mine.py")})
    trace = run("vllm", "lfm2", tool_parser="mine")
    assert (trace["stripped"], trace["message"]["tool_calls"]) == (LFM2_MARKERS, [])
    assert said(trace, "These were stripped")
    kept = run("vllm", "lfm2", tool_parser="mine", skip_special_tokens=False)
    assert both(kept)[0]["tool_calls"] == CALLS


@pytest.mark.parametrize("engine", ["vllm", "sglang"])
def test_a_request_with_tools_off_loses_only_markers_that_are_special(engine):
    assert run(engine, "lfm2", {"tool_choice": "none"})["stripped"] == LFM2_MARKERS
    assert "stripped" not in run(engine, "hermes", {"tool_choice": "none"})


def test_vllm_reads_gpt_oss_by_ids_even_when_skipping_is_forced():
    trace = run("vllm", "harmony", skip_special_tokens=True)
    assert (both(trace)[0]["tool_calls"], "stripped" in trace) == (CALLS, False)
    assert said(trace, "by token ids")


@pytest.mark.parametrize(("engine", "name"), [("vllm", "hf"), ("sglang", "response_template")])
def test_a_parser_that_cannot_run_is_refused_in_plain_words(engine, name):
    with pytest.raises(InputError) as refusal:
        run(engine, "hermes", tool_parser=name)
    assert str(refusal.value) == (
        f"{registry.get(engine).title}'s {name} tool parser is built from its model's own "
        "tokenizer, which Chunkscope does not load, so it cannot run here."
    )


@pytest.mark.parametrize(
    ("engine", "format", "name"),
    [
        ("vllm", "hermes", "cohere_command4"),
        ("vllm", "kimi_k3", "cohere_command4"),
        ("vllm", "harmony", "hermes"),
        ("sglang", "hermes", "deepseekv4"),
    ],
)
def test_our_choice_of_partner_gives_way_to_the_parser_that_was_named(engine, format, name):
    trace = run(engine, format, text="Hi.", tool_parser=name)
    assert (trace["engine"]["tool_parser"], trace["engine"]["reasoning_parser"]) == (name, None)
    assert "failure" not in trace
    assert said(trace, f"{name} cannot run with")


def test_two_named_parsers_that_the_server_would_not_mix_are_refused():
    with pytest.raises(InputError, match=r"qwen3 reasoning parser: .* cannot be mixed with"):
        run("sglang", "deepseek_v4", tool_parser="deepseekv4", reasoning_parser="qwen3")


@pytest.mark.parametrize("format", ["deepseek_v4", "deepseek_v41"])
def test_sglangs_server_is_not_blamed_for_what_stands_in_for_its_deepseek_parser(format):
    trace = run("sglang", format)
    assert "sgl-deepseek-recipe" in trace["stand_in"]
    assert trace["stand_in"] in trace["notes"]
    assert trace["verdict"] == "unchecked"
