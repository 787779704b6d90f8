"""Old releases of vLLM, each through its own server. `make releases` installs them."""

import json

import pytest

from parsers import parse, write
from playground.engines import registry
from playground.engines.host import config
from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.engines.samples_support import CALLS, both, plain, run, states
from tests.parsers.support import TOOLS

OLDEST, MIDDLE, RECENT = RELEASES = ("vllm@0.8.5", "vllm@0.13.0", "vllm@0.26.0")
PORT = '<tool_call>\n{"name": "tide", "arguments": {"port": "Brest"}}\n</tool_call>'
NOTHING = '<tool_call>\n{"name": "moon", "arguments": {}}\n</tool_call>'

# Registered as 0.8.5 has it. Each parser answers the text "fail" in its own way.
PLUGIN = """\
import torch
from vllm.entrypoints.openai.tool_parsers import ToolParserManager

Hermes = ToolParserManager.get_tool_parser("hermes")


def register(name, action):
    @ToolParserManager.register_module([name])
    class Parser(Hermes):
        def extract_tool_calls_streaming(self, *args, **kwargs):
            if kwargs["delta_text"] == "fail":
                action(self)
            return super().extract_tool_calls_streaming(*args, **kwargs)


def swallow(parser):
    try:
        parser.model_tokenizer.convert_ids_to_tokens([1])
    except AttributeError:
        pass


register("divides", lambda parser: 1 / 0)
register("imports", lambda parser: __import__("no_such_library"))
register("computes", lambda parser: torch.zeros(1))
register("tokenizes", lambda parser: parser.model_tokenizer.tokenize("a"))
register("swallows", swallow)
"""


def streamed_arguments(trace):
    return [call["arguments"] for call in trace["message"]["tool_calls"]]


def diagnosed(engine, text, format, body=None, **settings):
    tools = json.dumps({"tools": TOOLS, **(body or {})})
    return trace_source(text, Settings(format, tools, engine=engine, **settings), lines=False)


@pytest.mark.parametrize(
    ("engine", "text", "size", "arguments"),
    [
        (OLDEST, NOTHING, 4, ""),
        (MIDDLE, NOTHING, 4, ""),
        (RECENT, NOTHING, 4, "{}"),
        (OLDEST, PORT, 4, '{"port": "Brest"'),
        (MIDDLE, PORT, 40, '{"port": "Brest"}}'),
        (RECENT, PORT, 4, '{"port": "Brest"}'),
        (RECENT, PORT, 40, '{"port": "Brest"}'),
    ],
)
def test_hermes_streams_the_arguments_that_its_release_did(engine, text, size, arguments):
    trace = run(engine, text, "hermes", chunking=f"markers:{size}", reasoning_parser="none")
    assert streamed_arguments(trace) == [arguments]
    assert plain(trace["result"]) == plain(parse(text, "hermes").to_dict())


@pytest.mark.parametrize("engine", [*RELEASES, "vllm"])
def test_a_negative_number_loses_a_pythonic_call_until_it_was_fixed(engine):
    trace = run(engine, "[tide(days=-5)]", "pythonic")
    due = ['{"days": -5}'] * (engine == "vllm")
    assert streamed_arguments(trace) == due
    assert [call["arguments"] for call in trace["result"]["tool_calls"]] == due


@pytest.mark.parametrize(
    ("engine", "format", "reasoning_parser"),
    [
        (OLDEST, "hermes", "deepseek_r1"),
        *((engine, "hermes", "qwen3") for engine in (MIDDLE, RECENT)),
        (RECENT, "mistral", "mistral"),
        *((engine, "harmony", "openai_gptoss") for engine in (MIDDLE, RECENT)),
        *((engine, "kimi_k2", "kimi_k2") for engine in (MIDDLE, RECENT)),
        (RECENT, "glm47", "glm47"),
    ],
)
def test_reasoning_and_a_call_pass_through(engine, format, reasoning_parser):
    text = write(format, reasoning="Hm.", tool_calls=CALLS[:1], starts_in_reasoning=False)
    trace = run(engine, text, format, starts_in_reasoning=False)
    assert (trace["engine"]["reasoning_parser"], trace.get("stand_in")) == (reasoning_parser, None)
    for message in (trace["message"], trace["result"]):
        assert message["reasoning"].strip() == "Hm."
        assert [call["name"] for call in message["tool_calls"]] == ["tide"]
    assert plain(trace["result"])["tool_calls"] == CALLS[:1]
    assert len(set(states(trace))) > 1


def test_a_parser_that_needs_mistrals_tokenizer_gets_one_that_leaves_out_its_markers():
    trace = run(MIDDLE, write("mistral", tool_calls=CALLS), "mistral", reasoning_parser="none")
    assert [side["tool_calls"] for side in both(trace)] == [CALLS, CALLS]
    assert any("leaves [ARGS] out" in note for note in trace["notes"])


def test_a_parser_that_once_always_thought_is_left_off_only_then():
    text = write("kimi_k2", tool_calls=CALLS[:1], starts_in_reasoning=False)
    for engine, reasoning_parser in [(MIDDLE, None), (RECENT, "kimi_k2")]:
        trace = run(engine, text, "kimi_k2", starts_in_reasoning=False)
        assert trace["engine"]["reasoning_parser"] == reasoning_parser
        assert [side["tool_calls"] for side in both(trace)] == [CALLS[:1]] * 2


@pytest.mark.parametrize(("engine", "calls"), [(OLDEST, 2), (MIDDLE, 1), (RECENT, 1)])
def test_parallel_tool_calls_is_obeyed_where_the_release_obeys_it(engine, calls):
    text = "[tide(port='Brest'), tide(port='Cork')]"
    trace = diagnosed(engine, text, "pythonic", {"parallel_tool_calls": False})
    assert len(trace["result"]["tool_calls"]) == calls
    assert ("first_call_only" in trace.get("call_rules", ())) == (calls == 1)


@pytest.mark.parametrize("engine", RELEASES)
def test_tool_choice_is_the_servers_own(engine):
    ignored = diagnosed(engine, "[moon()]", "pythonic", {"tool_choice": "none"})
    assert ignored["message"]["content"] == ignored["result"]["content"] == "[moon()]"
    assert [finding["cause"] for finding in ignored["findings"]] == ["setup"]
    named = {"tool_choice": {"type": "function", "function": {"name": "tide"}}}
    forced = diagnosed(engine, '{"port": "Brest"}', "pythonic", named)
    assert plain(forced["result"])["tool_calls"] == [
        {"name": "tide", "arguments": {"port": "Brest"}}
    ]


def test_text_that_a_forced_call_rules_out_is_not_held_against_the_release():
    trace = diagnosed(MIDDLE, PORT, "hermes", {"tool_choice": "required"})
    assert "JSONDecodeError" in trace["failure"]["message"]
    assert "parser" not in {finding["cause"] for finding in trace["findings"]}


@pytest.mark.parametrize("engine", RELEASES)
def test_pythonic_shows_its_stack(engine):
    steps = run(engine, ['[tide(port="Bre', 'st")]'], "pythonic")["steps"]
    assert (steps[0]["stack"], steps[1]["stack"]) == (["[", "(", '"'], [])


def test_an_error_event_is_the_exception_behind_it():
    text = write("qwen3_coder", tool_calls=CALLS[:1], starts_in_reasoning=False)[:-25]
    trace = run(MIDDLE, text, "qwen3_coder", finish_reason="length", starts_in_reasoning=False)
    assert "IndexError: list index out of range (serving_chat.py:" in trace["failure"]["message"]
    assert (trace["failure"]["step"], trace.get("stand_in")) == (len(trace["steps"]) - 1, None)


def test_a_stream_that_the_server_ends_with_no_finish_reason_is_its_fault():
    trace = diagnosed(OLDEST, write("phi4_mini_json", tool_calls=CALLS), "phi4_mini_json")
    found = {finding["kind"]: finding["cause"] for finding in trace["findings"]}
    assert (found["missing_finish_reason"], found["stream_differs"]) == ("parser", "parser")


def test_a_compiled_parser_is_refused_and_not_blamed():
    with pytest.raises(ValueError, match=r"no fault of vLLM's.*compiled extension"):
        run(RECENT, write("minimax_m3", tool_calls=CALLS), "minimax_m3")


def test_only_a_plugins_own_exception_is_held_against_it(tmp_path):
    (plugin := tmp_path / "mine.py").write_text(PLUGIN)
    config.configure(plugins={OLDEST: plugin})
    assert "divides" in registry.get(OLDEST).inventory()["tool_parsers"]
    doubts = {
        "divides": None,
        "imports": "not installed here (No module named 'no_such_library')",
        "computes": "vLLM used torch.zeros",
        "tokenizes": "Chunkscope's tokenizer has no tokenize",
        "swallows": "the tokenizer's convert_ids_to_tokens",
    }
    for name, doubt in doubts.items():
        trace = diagnosed(OLDEST, '["Hi ", "fail"]', "hermes", tool_parser=name)
        assert doubt in trace["stand_in"] if doubt else trace["failure"]["step"] == 1
        assert trace["verdict"] == ("unchecked" if doubt else "faulty"), name


@pytest.mark.parametrize(("key", "is_advised"), [("vllm@0.13.0", False), ("vllm", True)])
def test_not_streaming_is_advised_only_where_that_gives_the_right_result(key, is_advised):
    trace = trace_source('[f(d={"a": {"b": -0.25}})]', Settings(engine=key), inspect=False)
    assert trace["verdict"] == "faulty"
    assert ("try without streaming" in trace["summary"]) == is_advised
