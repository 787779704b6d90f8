import json

import pytest

from playground.inputs.recordings import make_recording
from playground.model import limits
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import parse_source, trace_source

HERMES = '<tool_call>\n{"name": "f", "arguments": {}}\n</tool_call>'
QWEN = "<tool_call>\n<function=f>\n<parameter=n>\n1\n</parameter>\n</function>\n</tool_call>"
TOOLS = json.dumps([{"name": "f", "parameters": {"properties": {"n": {"type": "integer"}}}}])


def test_the_default_chunking_keeps_the_formats_markers_whole():
    recording = make_recording(HERMES, Settings(format="hermes"))
    assert recording.chunking == "markers:4"
    assert recording.cuts == (11, 15, 19, 23, 27, 31, 35, 39, 43, 55)


def test_recorded_cuts_are_the_default_but_can_be_replaced():
    source = '["[f(n", "=1)]"]'
    recording = make_recording(source, Settings())
    assert (recording.text, recording.chunking, recording.cuts) == ("[f(n=1)]", "recorded", (4, 8))
    assert make_recording(source, Settings(chunking="chars:3")).cuts == (3, 6, 8)
    assert make_recording(source, Settings(raw=True)).text == source


def test_a_tokenizer_that_cuts_nothing_is_not_loaded_or_recorded():
    assert make_recording("text", Settings(tokenizer="not a name")).tokenizer is None


@pytest.mark.parametrize(
    ("tools", "value"), [(TOOLS, 1), (f"```json\n{TOOLS}\n```", 1), (None, "1"), (" \n", "1")]
)
def test_tools_reach_both_ways_of_parsing(tools, value):
    settings = Settings(format="qwen3_coder", tools=tools)
    message, _ = parse_source(QWEN, settings)
    assert json.loads(message["tool_calls"][0]["arguments"]) == {"n": value}
    assert trace_source(QWEN, settings)["result"] == message


def test_an_empty_input_has_only_the_final_flush():
    assert [step["end"] for step in trace_source("", Settings())["steps"]] == [0]


@pytest.mark.parametrize("run", [parse_source, trace_source])
@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (Settings(format="hermez"), "hermez"),
        (Settings(tools="[{"), "JSON"),
        (Settings(tools="[3]"), "(?i)tool"),
        (Settings(tools="[" * 100_000), "(?i)tool"),
        (Settings(tools="x" * (limits.MAX_TEXT_BYTES + 1)), "limit of 2 MB"),
        (Settings(finish_reason="done"), "finish reason 'done'"),
        (Settings(chunking="words"), "chunking 'words'"),
    ],
)
def test_a_mistake_is_one_line_that_names_the_cause(run, settings, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        run("text", settings)
    assert "\n" not in str(refusal.value)


def test_the_size_limit_counts_utf8_bytes():
    largest = "é" * (limits.MAX_TEXT_BYTES // 2)
    assert make_recording(largest, Settings(chunking="whole")).cuts == (len(largest),)
    with pytest.raises(InputError, match="The input is over the limit of 2 MB"):
        make_recording(largest + "a", Settings(chunking="whole"))


def test_the_step_limit_counts_the_final_flush():
    settings = Settings(chunking="chars:1")
    longest = "a" * (limits.MAX_STEPS - 1)
    assert len(make_recording(longest, settings).cuts) == limits.MAX_STEPS - 1
    with pytest.raises(InputError, match=r"limit of 250,000.*larger chunks"):
        trace_source(longest + "a", settings)


def test_parsing_in_one_piece_has_no_step_limit():
    text = "a" * limits.MAX_STEPS
    assert parse_source(text, Settings(chunking="chars:1"))[0]["content"] == text
