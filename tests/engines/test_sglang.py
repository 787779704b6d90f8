"""SGLang's real parsers, through our driver."""

import json
from contextlib import suppress
from pathlib import Path

import pytest

from parsers import parse, write
from parsers.formats import get_format
from playground.engines import registry
from playground.model.errors import InputError
from tests.engines.samples_support import CALLS, both, held_after, plain, run, states
from tests.parsers.samples import SAMPLES
from tests.parsers.support import TOOLS

FORMATS = registry.get("sglang").formats()
LINES = (Path(__file__).parents[1] / "cases/engine-faults.jsonl").read_text("utf-8").splitlines()
FAULTS = [case for case in map(json.loads, LINES) if case["engine"] == "sglang"]

# Where the plain example does not come out as it should. Each has a test below that shows why.
EXCEPTIONS = {
    "harmony": "the tool detector streams plain text, keeps it, and sends it again with a call",
    "cohere_command4": "the reasoning detector drops everything after a text block",
    "internlm": "the tool detector needs a space between the two openers",
    "zaya": "SGLang pairs no reasoning parser with ZAYA1",
    "minicpm5": "SGLang pairs no reasoning parser with MiniCPM5",
    "gigachat3": "the tool detector reads one call a turn, as the template writes",
    "lfm2": "SGLang pairs no reasoning parser with LFM2, so the thinking block is content",
}


def ours(text, format, **options):
    return plain(parse(text, format, tools=TOOLS, **options).to_dict())


def spaced(text):
    return text.replace("<|action_start|><|plugin|>", "<|action_start|> <|plugin|>")


@pytest.mark.parametrize("chunking", ["markers:1", "markers:4"])
@pytest.mark.parametrize("format", FORMATS)
def test_the_plain_example_is_right_unless_it_is_a_listed_exception(format, chunking):
    expected = ours(SAMPLES[format], format)
    trace = run("sglang", SAMPLES[format], format, chunking=chunking)
    is_right = False
    with suppress(json.JSONDecodeError):
        is_right = both(trace) == (expected, expected)
    assert is_right == (format not in EXCEPTIONS)


@pytest.mark.parametrize("message", [{"tool_calls": CALLS}, {"content": "Hello there."}], ids=min)
@pytest.mark.parametrize("format", FORMATS)
def test_output_without_reasoning_is_not_taken_for_reasoning(format, message):
    if format == "gigachat3" and "tool_calls" in message:
        message = {"tool_calls": CALLS[:1]}
    text = spaced(write(format, **message, starts_in_reasoning=False))
    expected = ours(text, format, starts_in_reasoning=False)
    assert both(run("sglang", text, format, starts_in_reasoning=False)) == (expected, expected)


@pytest.mark.parametrize(
    "format", [f for f in FORMATS if get_format(f).parsers_in("sglang").reasoning_parser]
)
def test_a_prompt_may_open_the_thinking_block(format):
    text = write(format, reasoning="Hm.", content="Yes.", starts_in_reasoning=True)
    expected = ours(text, format, starts_in_reasoning=True)
    if format in (
        "harmony",
        "muse",
        "inkling",
    ):  # They never see the prompt, and wait for a header.
        expected |= {"reasoning": None, "content": "Hm.Yes."}
    whole = expected | {"content": "Hm.<|eom|>Yes."} if format == "muse" else expected
    assert both(run("sglang", text, format, starts_in_reasoning=True)) == (expected, whole)


def test_harmony_streams_its_preamble_twice():
    expected = ours(SAMPLES["harmony"], "harmony")
    trace = run("sglang", SAMPLES["harmony"], "harmony")
    assert both(trace) == (expected | {"content": "Checking.Checking."}, expected)
    first = next(step for step in trace["steps"] if "content" in step.get("delta", {}))
    assert first["changed"]["tool.harmony_parser._buffer"] == "'Checking.'"


def test_cohere_loses_calls_after_a_text_block_and_only_then():
    text = SAMPLES["cohere_command4"]
    lost = ours(text, "cohere_command4") | {"tool_calls": [], "finish_reason": "stop"}
    assert both(run("sglang", text, "cohere_command4")) == (lost, lost)
    text = text.replace("<|START_TEXT|>Checking.<|END_TEXT|>", "")
    expected = ours(text, "cohere_command4")
    assert both(run("sglang", text, "cohere_command4")) == (expected, expected)


def test_internlm_is_right_with_a_space_between_its_openers():
    expected = ours(SAMPLES["internlm"], "internlm")
    assert both(run("sglang", spaced(SAMPLES["internlm"]), "internlm")) == (expected, expected)


def test_lfm2_is_right_once_a_reasoning_parser_is_named():
    expected = ours(SAMPLES["lfm2"], "lfm2")
    unsplit = expected | {"reasoning": None, "content": "<think>Need both.</think>Checking."}
    assert both(run("sglang", SAMPLES["lfm2"], "lfm2")) == (unsplit, unsplit)
    trace = run("sglang", SAMPLES["lfm2"], "lfm2", reasoning_parser="qwen3")
    assert both(trace) == (expected, expected)


@pytest.mark.parametrize("format", ["zaya", "minicpm5"])
def test_qwen3s_reasoning_parser_serves_a_format_that_has_none(format):
    trace = run("sglang", SAMPLES[format], format, reasoning_parser="qwen3")
    assert both(trace) == (ours(SAMPLES[format], format),) * 2


def test_a_parser_that_always_thinks_runs_on_plain_text_only_if_it_is_named():
    trace = run("sglang", "Hello.", "deepseek_v3")
    assert trace["engine"]["reasoning_parser"] is None
    assert "The output has no reasoning, so deepseek-r1 was left off." in trace["notes"]
    named = run("sglang", "Hello.", "deepseek_v3", reasoning_parser="deepseek-r1")
    assert named["message"]["reasoning"] == "Hello."


def replay(case, **options):
    settings = {key: case[key] for key in ("tools", "tool_parser", "starts_in_reasoning")}
    settings["reasoning_parser"] = case["reasoning_parser"] or "none"
    return run("sglang", case["chunks"], case["format"], **settings, **options)


@pytest.mark.parametrize("case", [c for c in FAULTS if c["engine_whole"]], ids=lambda c: c["id"])
def test_a_known_fault_reproduces(case):
    trace = replay(case)
    for message, key in ((trace["message"], "engine_streamed"), (trace["result"], "engine_whole")):
        calls = plain(message)["tool_calls"]
        assert {"content": message["content"], "tool_calls": calls} == case[key]


def test_the_known_hang_reproduces_at_the_closing_bracket():
    [case] = [case for case in FAULTS if not case["engine_whole"]]
    trace = replay(case, timeout=5)
    assert trace["failure"]["kind"] == "timeout"
    assert trace["failure"]["step"] == len(case["chunks"]) - 1


@pytest.mark.parametrize("stop", ["", "<|call|>"])
def test_the_token_that_ends_a_harmony_call_reaches_the_parser(stop):
    text = write("harmony", reasoning="Hm.", tool_calls=CALLS[:1])
    streamed, whole = both(run("sglang", text + stop, "harmony"))
    assert streamed["tool_calls"] == whole["tool_calls"] == CALLS[:1]


def test_a_length_limit_stays_the_finish_reason_and_flushes_with_the_last_chunk():
    trace = run("sglang", ["<think>", "Hm </thi"], "hermes", finish_reason="length")
    assert [step.get("delta") for step in trace["steps"]] == [None, {"reasoning": "Hm </thi"}, None]
    trace = run("sglang", "[moon()]", "pythonic", finish_reason="length")
    assert [message["finish_reason"] for message in both(trace)] == ["length", "length"]


def test_kimi_k2_gets_the_ids_that_its_template_needs():
    calls = run("sglang", SAMPLES["kimi_k2"], "kimi_k2")["message"]["tool_calls"]
    assert [call["id"] for call in calls] == ["functions.tide:0", "functions.moon:1"]


def test_the_trace_shows_states_held_text_and_changes_but_no_stack():
    chunks = ["<think>", "Hm", "</think>", "[ti", 'de(port="x")]']
    trace = run("sglang", chunks, "pythonic", reasoning_parser="qwen3")
    assert states(trace) == ["REASONING", "CONTENT", "BUFFERING", "CONTENT"]
    assert (held_after(trace, 4), held_after(trace, 5)) == ("[ti", "")
    assert trace["steps"][3]["changed"] == {"tool._buffer": "'[ti'"}
    assert not any("stack" in step or "withheld_suffix" in step for step in trace["steps"])


@pytest.mark.parametrize("format", ["qwen3_coder", "gemma4", "cohere_command4", "harmony"])
def test_a_flag_that_a_detector_leaves_set_does_not_stay_the_state(format):
    assert states(run("sglang", SAMPLES[format], format))[-1] == "CONTENT"


def test_the_trace_shows_the_swallowed_exception_that_loses_a_call():
    steps = run("sglang", ["[tide(days=-5)]"], "pythonic")["steps"]
    swallowed = next(log for log in steps[0]["logs"] if log["level"] == "exception")
    assert swallowed["message"].startswith("ValueError")
    assert swallowed["file"] == "sglang/srt/function_call/pythonic_detector.py"


def test_every_registered_parser_runs_or_is_refused_for_want_of_a_model():
    status = registry.get("sglang").status()
    choices = [{"tool_parser": name, "reasoning_parser": "none"} for name in status["tool_parsers"]]
    choices += [{"reasoning_parser": name} for name in status["reasoning_parsers"]]
    refused = set()
    for choice in choices:
        try:
            assert "failure" not in run(
                "sglang", "Hm.", "hermes", starts_in_reasoning=True, **choice
            )
        except InputError:
            refused |= set(choice.values()) - {"none"}
    # It is built from a checkpoint's own tokenizer.
    assert refused == {"response_template"}


@pytest.mark.parametrize("chunking", ["whole", "chars:1"])
@pytest.mark.parametrize("format", ["deepseek_v4", "deepseek_v41"])
def test_deepseek_v4_is_read_by_the_library_that_the_server_uses(format, chunking):
    calls = [{"name": "tide", "arguments": {"port": "Zürich 🌊"}}, {"name": "sun", "arguments": {}}]
    text = write(format, reasoning="Hm.", content="Yes.", tool_calls=calls)
    trace = run("sglang", text, format, chunking=chunking)
    # The text detectors would drop the call to a tool that was not offered.
    assert both(trace) == (ours(text, format),) * 2
    assert "DeepSeek's own build of it" in trace["stand_in"]
    assert states(trace) == []
