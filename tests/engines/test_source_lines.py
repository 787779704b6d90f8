"""Real faults lead to their lines in the real engines' source."""

import json
from pathlib import Path

import pytest

from playground.engines.host import config
from playground.inputs.forms.saved import maybe_trace
from playground.model.settings import Settings
from playground.model.source import maybe_function_at, places_of, suspects
from playground.service.runs import trace_source
from playground.service.source_lines import STEPS_AFTER, STEPS_BEFORE

NEGATIVE_FRACTION = '[f(d={"a": {"b": -0.25}})]'
PLUGIN = """\
import re
from vllm.tool_parsers import ToolParserManager
from vllm.tool_parsers.pythonic_tool_parser import PythonicToolParser

@ToolParserManager.register_module("mine")
class Mine(PythonicToolParser):
    def extract_tool_calls_streaming(self, previous_text, current_text, delta_text, *more, **named):
        print("got", delta_text)
        if "boom" in delta_text:
            raise KeyError(delta_text)
        if "hang" in delta_text:
            re.match("(a+)+b", "a" * 99)
        texts = previous_text, current_text, delta_text
        return super().extract_tool_calls_streaming(*texts, *more, **named)

    def extract_tool_calls(self, model_output, request):
        changed = model_output.replace("7", "8")
        return super().extract_tool_calls(changed, request)
"""


def lead(trace):
    """The step of the last suspect, its leading frame, and the text of that frame's line."""
    step, ran = suspects(trace)[-1]
    frame = ran["frames"][0]
    function = maybe_function_at(trace, frame["file"], frame["line"])
    return step, frame, function["source"].split("\n")[frame["line"] - function["line"]].strip()


def test_the_negative_fraction_leads_to_vllms_utils():
    trace = trace_source(NEGATIVE_FRACTION, Settings(engine="vllm"))
    step, frame, line = lead(trace)
    assert (step, frame["file"]) == (4, "vllm/tool_parsers/utils.py")
    assert (frame["function"], frame["made_delta"]) == ("compute_tool_delta", True)
    assert frame["locals"]["arg_diff"] == """'"b": -0.0'"""
    assert line.startswith("return")
    assert [frame["file"], frame["line"]] in trace["steps"][4]["new_lines"]
    assert all(places_of(trace, each) for each in trace["steps"])
    saved = json.dumps(trace)
    assert str(Path.home()) not in saved
    assert maybe_trace(saved).trace["code"] == trace["code"]


def test_a_long_run_is_recorded_around_its_wrong_step_or_the_one_asked_for():
    chunks = json.dumps(['[f(d={"', *"x" * 300, '": {', '"b": -0.', "25}})]"])
    for asked, expected in ((None, 302), (100, 99)):
        trace = trace_source(chunks, Settings(engine="vllm", lines_at=asked))
        recorded = [n for n, step in enumerate(trace["steps"]) if "lines" in step]
        assert expected in recorded
        assert len(recorded) <= STEPS_BEFORE + STEPS_AFTER
    assert "code" not in trace_source(chunks, Settings(engine="vllm"), inspect=False)


def test_a_lost_call_leads_to_the_exception_that_sglang_swallowed():
    trace = trace_source("[f(n=-5)]", Settings(engine="sglang"))
    step, frame, line = lead(trace)
    assert step < trace["code"]["wrong_step"]
    assert frame["file"] == "sglang/srt/function_call/pythonic_detector.py"
    assert (frame["event"], line.split("(")[0]) == ("raise", "raise ValueError")


def test_transformers_shows_what_made_its_call():
    text = '<tool_call>\n{"name": "f", "arguments": {"n": 1}}\n</tool_call>'
    trace = trace_source(text, Settings(engine="transformers"))
    (step,) = [step for step in trace["steps"] if "tool_calls" in step.get("delta", {})]
    assert step["frames"][0]["made_delta"]
    assert step["frames"][0]["file"].startswith("transformers/")


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    (path := tmp_path_factory.mktemp("plugin") / "mine.py").write_text(PLUGIN)

    def run(*chunks, timeout=None):
        config.configure(plugins={"vllm": path}, timeout=timeout)
        settings = Settings("pythonic", engine="vllm", tool_parser="mine")
        return trace_source(json.dumps(chunks), settings)

    return run


def test_a_plugins_print_and_its_exception_are_in_their_step(plugin):
    trace = plugin('[f(s="', "boom", '")]')
    printed = {"level": "stdout", "message": "got boom", "file": "mine.py", "line": 8}
    assert printed in trace["steps"][1]["logs"]
    step, frame, line = lead(trace)
    assert (step, frame["file"], line) == (1, "mine.py", "raise KeyError(delta_text)")
    assert frame["locals"]["delta_text"] == "'boom'"


def test_a_fault_of_the_non_streaming_parse_leads_there(plugin):
    ((step, ran),) = suspects(plugin("[f(n=", "7)]"))
    assert step is None
    assert "'[f(n=8)]'" in [frame["locals"].get("changed") for frame in ran["frames"]]


def test_a_stream_that_goes_wrong_later_does_not_hide_an_earlier_fault_of_that_parse():
    trace = trace_source("[f(n=1)] Done.", Settings("pythonic", engine="vllm"))
    assert "input_lost" in [finding["kind"] for finding in trace["findings"]]
    step, frame, _ = lead(trace)
    assert (step, frame["function"]) == (None, "PythonicToolParser.extract_tool_calls")


def test_a_hang_leads_to_the_line_that_was_running(plugin):
    step, frame, line = lead(plugin('[f(s="', "hang", '")]', timeout=1.5))
    assert (step, frame["event"], line[:8]) == (1, "stuck", "re.match")
