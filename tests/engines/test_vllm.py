"""vLLM's real parsers, through our driver."""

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

FORMATS = registry.get("vllm").formats()
LINES = (Path(__file__).parents[1] / "cases/engine-faults.jsonl").read_text("utf-8").splitlines()
FAULTS = [case for case in map(json.loads, LINES) if case["engine"] == "vllm"]

NO_REASONING_PARSER = "vLLM pairs no reasoning parser with it, so the thinking block is content"
NO_CONTENT_FIRST = "the parser streams calls only when they start the output"
NO_ARGUMENTS = 'melody gives "" for a call with no arguments'

# Where the plain example does not come out as it should: why, and its parts that are to blame.
EXCEPTIONS = {
    "pythonic": (NO_CONTENT_FIRST, {"content"}),
    "olmo3": (NO_CONTENT_FIRST, {"content"}),
    "granite_20b_fc": (f'{NO_CONTENT_FIRST}, and streams "" for {{}}', {"content", "moon"}),
    "cohere_command3": (NO_ARGUMENTS, {"moon"}),
    "cohere_command4": (NO_ARGUMENTS, {"moon"}),
    "ernie45": ("without streaming, what follows </response> is dropped", {"content"}),
    "lfm2": (NO_REASONING_PARSER, {"reasoning"}),
    "apertus": (NO_REASONING_PARSER, {"reasoning"}),
    "longcat": (NO_REASONING_PARSER, {"reasoning"}),
    "xlam": (f"{NO_REASONING_PARSER}, and {NO_CONTENT_FIRST}", {"reasoning", "content"}),
    "internlm": (f"{NO_REASONING_PARSER}, and a second call raises", {"reasoning", "moon"}),
    "granite": ("its reasoning parser never hands a stream to the tool parser", {"reasoning"}),
    "step3": ('a call with no arguments is streamed with ""', {"moon"}),
    "dots": (NO_REASONING_PARSER, {"reasoning"}),
    "minicpm5": (f"{NO_REASONING_PARSER}, which a whole reply drops", {"reasoning", "content"}),
    "gigachat3": ("the parser reads one call a turn, as the template writes", {"moon"}),
    "hunyuan_a13b": ("its tags are streamed as content", None),
    "phi4_mini_json": ("the parser streams nothing at all", None),
}
NEED_THE_OPENER = ("mistral", "harmony", "cohere_command3", "muse")
# No part of the example can be left out to cure these.
NEVER_RIGHT = [format for format, (_, parts) in EXCEPTIONS.items() if not parts]
CURABLE = [format for format, (_, parts) in EXCEPTIONS.items() if parts]


def ours(text, format, **options):
    return plain(parse(text, format, tools=TOOLS, **options).to_dict())


def is_right(text, format, chunking=None, **options):
    trace = run("vllm", text, format, chunking=chunking, **options)
    expected = ours(text, format, **options)
    with suppress(json.JSONDecodeError):
        return "failure" not in trace and both(trace) == (expected, expected)
    return False


def example_without(format, parts):
    thinks = get_format(format).thinking and "reasoning" not in parts
    return write(
        format,
        reasoning="Need both." if thinks else None,
        content=None if "content" in parts else "Checking.",
        tool_calls=[call for call in CALLS if call["name"] not in parts],
    )


def as_recorded(message):
    def value(arguments):
        with suppress(ValueError):
            return json.loads(arguments)
        return arguments

    calls = [{"name": c["name"], "arguments": value(c["arguments"])} for c in message["tool_calls"]]
    return {"content": message["content"], "tool_calls": calls}


@pytest.mark.parametrize("format", FORMATS)
def test_the_plain_example_is_right_unless_it_is_a_listed_exception(format):
    assert is_right(SAMPLES[format], format) == (format not in EXCEPTIONS)


@pytest.mark.parametrize("format", CURABLE)
def test_an_exception_is_right_without_the_parts_to_blame_and_only_then(format):
    _, parts = EXCEPTIONS[format]
    assert is_right(example_without(format, parts), format)
    for part in parts:
        assert not is_right(example_without(format, parts - {part}), format)


def test_phi4_mini_streams_nothing_and_is_right_without_streaming():
    text = write("phi4_mini_json", tool_calls=CALLS)
    trace = run("vllm", text, "phi4_mini_json")
    assert not any("delta" in step for step in trace["steps"])
    assert plain(trace["result"]) == ours(text, "phi4_mini_json")


@pytest.mark.parametrize("message", [{"tool_calls": CALLS[:1]}, {"content": "Hi there."}], ids=str)
@pytest.mark.parametrize("format", [name for name in FORMATS if name not in NEVER_RIGHT])
def test_output_without_reasoning_is_not_taken_for_reasoning(format, message):
    text = write(format, **message, starts_in_reasoning=False)
    if format == "ernie45":  # Only a model that thinks writes these.
        text = text.removeprefix("<response>").removesuffix("</response>")
    assert is_right(text, format, starts_in_reasoning=False)


@pytest.mark.parametrize("opened", [True, False], ids=["by the prompt", "by the model"])
@pytest.mark.parametrize(
    "format",
    [
        name
        for name in FORMATS
        if get_format(name).parsers_in("vllm").reasoning_parser
        and name not in ("granite", *NEVER_RIGHT)
    ],
)
def test_the_thinking_block_may_be_opened(format, opened):
    text = write(format, reasoning="Hm.", content="Yes.", starts_in_reasoning=opened)
    unreadable = opened and format in NEED_THE_OPENER
    keeps_the_opener = format == "step3" and not opened
    needs_streaming = format == "inkling" and opened
    is_wrong = unreadable or keeps_the_opener or needs_streaming
    assert is_right(text, format, starts_in_reasoning=opened) != is_wrong
    notes = run("vllm", text, format, starts_in_reasoning=opened)["notes"]
    assert any("does not look for that" in note for note in notes) == unreadable


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: case["id"])
def test_a_known_fault_reproduces(case):
    trace = run(
        "vllm",
        case["chunks"],
        case["format"],
        tools=case["tools"],
        starts_in_reasoning=case["starts_in_reasoning"],
        tool_parser=case["tool_parser"],
        reasoning_parser=case["reasoning_parser"] or "none",
    )
    assert as_recorded(trace["message"]) == case["engine_streamed"]
    assert as_recorded(trace["result"]) == case["engine_whole"]


def test_every_registered_parser_starts_but_those_that_need_a_models_own_tokenizer():
    status = registry.get("vllm").status()
    choices = [(name, "none") for name in status["tool_parsers"]]
    choices += [("none", name) for name in status["reasoning_parsers"]]
    refused = []
    for tool, reasoning in choices:
        try:
            trace = run("vllm", "Hi.", "pythonic", tool_parser=tool, reasoning_parser=reasoning)
        except InputError:
            refused.append((tool, reasoning))
        else:
            assert "failure" not in trace, (tool, reasoning)
    assert refused == [("hf", "none"), ("none", "hf")]


@pytest.mark.parametrize("chunking", ["whole", "markers:1", "markers:4"])
@pytest.mark.parametrize("gap", ["", " "])
def test_mistrals_array_of_calls_is_read_as_its_older_models_are(gap, chunking):
    calls = [CALLS[0], {"name": "tide", "arguments": {"port": "Cork"}}]
    assert is_right(f"[TOOL_CALLS]{gap}{json.dumps(calls)}", "mistral", chunking)


def test_a_parser_for_a_format_that_we_lack_gets_its_markers_whole():
    text = (
        "<tool_calls><tool_call>tide<tool_sep><arg_key>port</arg_key>"
        "<arg_value>Brest</arg_value></tool_call></tool_calls>"
    )
    trace = run("vllm", text, "pythonic", tool_parser="hy_v3")
    call = {"name": "tide", "arguments": {"port": "Brest"}}
    assert [side["tool_calls"] for side in both(trace)] == [[call], [call]]
    assert any("<tool_calls>" in note for note in trace["notes"])


def test_a_reasoning_parser_of_another_format_gets_a_prompt_that_fits():
    for text, reasoning in [("Hm.</think>Yes.", "Hm."), ("Yes.", None)]:
        for side in both(run("vllm", text, "llama3_json", reasoning_parser="qwen3")):
            assert (side["reasoning"], side["content"]) == (reasoning, "Yes.")


def test_a_length_limit_is_the_finish_reason():
    trace = run("vllm", '[tide(port="Bre', "pythonic", finish_reason="length")
    assert trace["message"]["finish_reason"] == trace["result"]["finish_reason"] == "length"
    assert trace["message"]["tool_calls"][0]["arguments"] == '{"port": "Bre'


def test_pythonic_shows_its_own_stack_and_suffix():
    steps = run("vllm", ['[tide(port="Bre', 'st")]'], "pythonic")["steps"]
    assert (steps[0]["stack"], steps[0]["withheld_suffix"]) == (["[", "(", '"'], '"}')
    assert (steps[1]["stack"], steps[1]["withheld_suffix"]) == ([], "")
    assert "held_from" not in steps[0]


def test_pythonic_shows_what_it_swallows():
    logs = [log for step in run("vllm", ["[1] See"], "pythonic")["steps"] for log in step["logs"]]
    assert any(log["level"] == "exception" and "Error" in log["message"] for log in logs)
    assert all(log["file"].endswith(".py") and log["line"] > 0 for log in logs)


def test_a_state_machine_shows_its_states_and_what_it_holds():
    trace = run("vllm", SAMPLES["qwen3_coder"], "qwen3_coder")
    assert {"REASONING", "CONTENT", "TOOL_NAME", "TOOL_ARGS"} <= set(states(trace))
    assert "stack" not in trace["steps"][0]
    trace = run("vllm", ["<tool_call>", "\n<func", "tion=moon>"], "qwen3_coder")
    assert held_after(trace, 2).endswith("<func")


def test_an_unknown_parser_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"Did you mean hermes\?.*pythonic"):
        run("vllm", "Hi.", "hermes", tool_parser="hermez")
