"""Real engines are blamed for their own faults, and for no others."""

import json
from dataclasses import replace

import pytest

from playground.engines.host import config
from playground.exports import export
from playground.model.settings import Settings
from playground.service.cases import check_cases
from playground.service.runs import trace_source
from playground.service.verdicts import verdicts

TOOLS = json.dumps([{"name": "tide", "parameters": {"required": ["port"]}}])
CALL = '<tool_call>\n{"name": "tide", "arguments": {"port": "Brest"}}\n</tool_call>'
PLUGIN = """\
from vllm.tool_parsers import ToolParserManager

for name, like in ("good", "hermes"), ("bad", "pythonic"):
    ToolParserManager.register_module(name, module=ToolParserManager.get_tool_parser(like))
"""


def problems(case, settings, inside_markers=False):
    return [each["problem"] for each in check_cases(case, settings, inside_markers)]


def test_a_missing_argument_leaves_every_engine_sound():
    found = list(verdicts(CALL.replace("port", "town"), Settings("hermes", TOOLS)))
    assert [each["verdict"] for each in found] == ["sound"] * len(found)
    assert all("'port' is a required property" in each["summary"] for each in found)


@pytest.mark.parametrize(
    ("text", "format"),
    [
        (CALL[:-20], "hermes"),
        (CALL.replace('"Brest"', "Brest"), "hermes"),
        (f"<think>\nHm.\n{CALL}\n</think>\n", "hermes"),
        ("<function=tide>\n<parameter=port>\nBrest\n</parameter>\n</function>", "qwen3_coder"),
    ],
)
def test_damaged_output_makes_no_engine_faulty(text, format):
    for each in verdicts(text, Settings(format, TOOLS)):
        assert each["verdict"] in ("sound", "unchecked")
        assert {finding["cause"] for finding in each["findings"]} == {"model"}


def test_a_foreign_parser_is_the_set_ups_fault_and_its_case_passes():
    trace = trace_source(CALL, Settings(tools=TOOLS, engine="vllm", tool_parser="step3"))
    leading = trace["findings"][trace["leading_finding"]]
    assert (trace["verdict"], leading["kind"]) == ("unchecked", "wrong_parser")
    case = export(trace, "case")[1]
    assert json.loads(case)["tool_parser"] == "step3"
    assert problems(case, Settings(engine="vllm")) == problems(case, Settings()) == [None]


def test_a_plugins_parser_is_checked_when_the_format_is_given(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    config.configure(plugins={"vllm": tmp_path / "mine.py"})
    good = Settings("hermes", TOOLS, engine="vllm", tool_parser="good")
    runs = good, replace(good, tool_parser="bad"), replace(good, format="auto")
    traces = [trace_source(CALL, settings) for settings in runs]
    assert [trace["verdict"] for trace in traces] == ["sound", "faulty", "unchecked"]
    case = export(traces[0], "case")[1]
    assert problems(case, Settings(engine="vllm")) == problems(case, Settings()) == [None]


def test_check_cuts_inside_markers_only_when_asked():
    text = '<|tool_call_start|>[tide(port="Brest")]<|tool_call_end|>'
    case = export(trace_source(text, Settings("lfm2", TOOLS)), "case")[1]
    assert problems(case, Settings(engine="vllm")) == [None]
    assert problems(case, Settings(engine="vllm"), inside_markers=True)[0].startswith(
        "With chars:1"
    )
