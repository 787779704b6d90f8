"""transformers' real response parser, with the templates that we give it."""

import json

import pytest

from parsers import format_names, parse, write
from parsers.formats import get_format
from playground.engines import registry
from playground.engines.transformers.templates import maybe_template, obstacle
from playground.model.errors import InputError
from tests.engines.samples_support import CALLS, both, held_after, plain, run, states
from tests.parsers.samples import SAMPLES
from tests.parsers.support import TOOLS

FORMATS = registry.get("transformers").formats()
SHIPPED = {"hermes": "qwen3", "qwen3_coder": "qwen3_5", "gemma4": "gemma4"}
AWKWARD = [{"name": "tide", "arguments": {"port": 'a "b" <c> [d], é\n{e}', "days": -3}}]
MESSAGES = {
    "calls": {"tool_calls": CALLS},
    "prose": {"content": "See [1], f(x) and a < b."},
    "awkward": {"content": "Hm.", "tool_calls": AWKWARD},
}


def assert_right(text, format, chunking=None, **options):
    expected = plain(parse(text, format, tools=TOOLS, **options).to_dict())
    trace = run("transformers", text, format, chunking=chunking, **options)
    assert both(trace) == (expected, expected)
    return trace


@pytest.mark.parametrize("chunking", ["whole", "markers:4", "chars:1"])
@pytest.mark.parametrize("format", FORMATS)
def test_the_plain_example_is_right(format, chunking):
    assert len(assert_right(SAMPLES[format], format, chunking)["result"]["tool_calls"]) == 2


@pytest.mark.parametrize("message", MESSAGES)
@pytest.mark.parametrize("format", FORMATS)
def test_output_without_reasoning_is_right(format, message):
    text = write(format, **MESSAGES[message], starts_in_reasoning=False)
    assert_right(text, format, starts_in_reasoning=False)


@pytest.mark.parametrize("format", [name for name in FORMATS if get_format(name).thinking])
def test_a_prompt_may_open_the_thinking_block(format):
    text = write(format, reasoning="Hm.", content="Yes.", starts_in_reasoning=True)
    assert assert_right(text, format, starts_in_reasoning=True)["result"]["reasoning"]


def test_the_formats_that_no_template_can_express():
    assert set(format_names()) - set(FORMATS) == {
        "llama3_json",
        "olmo3",
        "apertus",
        "ergo",
        "minicpm5",
        "minimax_m3",
    }
    assert "key of its JSON object" in obstacle(get_format("apertus"))
    with pytest.raises(InputError, match="apertus"):
        run("transformers", SAMPLES["apertus"], "apertus")


@pytest.mark.parametrize("format", FORMATS)
def test_a_note_says_where_the_template_came_from(format):
    origin = f"transformers ships for {SHIPPED[format]}." if format in SHIPPED else "derived one"
    assert any(origin in note for note in run("transformers", "Hello.", format)["notes"])


def test_a_format_of_your_own_gets_a_template_with_its_markers():
    markers = {"<tool_call>": "<do>", "</tool_call>": "</do>"}
    own = json.dumps({"version": 1, "base": "hermes", "markers": markers})
    trace = assert_right(write(own, tool_calls=CALLS), own)
    assert plain(trace["message"])["tool_calls"] == CALLS


def test_the_server_cannot_stream_a_list_of_calls_as_the_note_says():
    from transformers.cli.serving.utils import response_events_to_chunks
    from transformers.utils.chat_parsing import ResponseParser

    parser = ResponseParser(maybe_template(get_format("lfm2")), prefix="")
    events = parser.feed(SAMPLES["lfm2"]) + parser.finalize()[1]
    with pytest.raises(TypeError, match="list indices"):
        response_events_to_chunks(events)
    notes = run("transformers", SAMPLES["lfm2"], "lfm2")["notes"]
    assert any("cannot stream" in note for note in notes)


def test_a_cut_off_call_is_swallowed_in_the_stream_and_raises_in_the_whole_text():
    trace = run("transformers", '<tool_call>\n{"name": "ti', "hermes", finish_reason="length")
    assert (trace["message"]["tool_calls"], trace["message"]["finish_reason"]) == ([], "length")
    logs = trace["steps"][-1]["logs"]
    assert (logs[-1]["level"], logs[-1]["file"]) == ("warning", "transformers/cli/serving/utils.py")
    assert "exception" in {log["level"] for log in logs}
    assert trace["result"] is None
    assert (trace["failure"]["kind"], trace["failure"]["step"]) == ("exception", None)


def test_a_malformed_call_ends_the_stream_at_its_closer():
    trace = run("transformers", ["Hi", "<tool_call>", "{oops", "</tool_call>", "more"], "hermes")
    assert (trace["failure"]["kind"], trace["failure"]["step"]) == ("exception", 3)
    assert trace["message"]["content"] == "Hi"


def test_the_server_reports_tool_calls_even_at_the_length_limit():
    trace = run("transformers", SAMPLES["hermes"], "hermes", finish_reason="length")
    assert [message["finish_reason"] for message in both(trace)] == ["tool_calls", "tool_calls"]


def test_the_trace_shows_the_field_being_read_and_the_text_held():
    call = ['{"name": "moon", ', '"arguments": {}}</tool', "_call>"]
    trace = run("transformers", ["<think>", "Hm</think>", "Hi <tool", "_call>\n", *call], "hermes")
    assert states(trace) == ["REASONING_CONTENT", "CONTENT", "TOOL_CALLS", "CONTENT"]
    assert held_after(trace, 3) == " <tool"
    assert held_after(trace, 6) == '\n{"name": "moon", "arguments": {}}</tool'
    assert trace["steps"][3]["changed"]["parser._current"] == "'tool_calls'"
