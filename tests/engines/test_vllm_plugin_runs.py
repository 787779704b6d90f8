"""Chunkscope's own commands run its plugin, and hold it against our parse."""

import pytest

from parsers import write
from tests.engines.plugin_support import report_of, served, written
from tests.engines.samples_support import CALLS
from tests.parsers.support import TOOLS


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    return written("vllm", tmp_path_factory.mktemp("plugin"))


def test_the_parsers_name_is_enough(plugin, tmp_path, capsys):
    (file := tmp_path / "out.txt").write_text(write("kimi_k2", reasoning="Hm.", tool_calls=CALLS))
    options = "--engine", "vllm", "--plugin", plugin, "--tool-parser", "chunkscope_kimi_k2"
    _, trace = report_of(capsys, "trace", file, *options)
    assert (trace["verdict"], trace["format"]) == ("sound", "kimi_k2")
    assert trace["engine"]["reasoning_parser"] == "chunkscope_kimi_k2"
    assert [call["id"] for call in trace["message"]["tool_calls"]] == [
        "functions.tide:0",
        "functions.moon:1",
    ]
    assert "REASONING" in [step.get("state") for step in trace["steps"]]
    status, audit = report_of(capsys, "audit", *options, "--cases", 6)
    assert (status, [(f["format"], f["passed"]) for f in audit["formats"]]) == (0, [("kimi_k2", 6)])


@pytest.mark.parametrize(
    "fields",
    [
        {"tool_choice": "none"},
        {"tool_choice": "required"},
        {"tool_choice": {"type": "function", "function": {"name": "tide"}}},
        {"parallel_tool_calls": False},
    ],
)
def test_it_is_not_blamed_for_obeying_the_request(plugin, fields):
    text = write("hermes", reasoning="Hm.", tool_calls=CALLS[:1] * 2)
    trace = served("vllm", plugin, text, "hermes", body={"tools": TOOLS, **fields})
    kinds = [finding["kind"] for finding in trace["findings"]]
    is_none = fields.get("tool_choice") == "none"
    assert (trace["verdict"], kinds) == (
        ("unchecked", ["tool_choice_mismatch"]) if is_none else ("sound", [])
    )


@pytest.mark.parametrize(
    ("text", "reason", "reported"),
    [
        ("[tide(days=[12", "length", "length"),
        ("[tide(days=[12", "stop", "stop"),
        ("[moon(), tide(days=[12", "length", "length"),
        ("[moon(), tide(days=[12", "stop", "tool_calls"),
    ],
)
def test_it_is_not_blamed_for_a_call_that_is_cut_off(plugin, text, reason, reported):
    trace = served("vllm", plugin, text, "pythonic", finish_reason=reason)
    assert {finding["cause"] for finding in trace["findings"]} == {"model"}
    assert trace["message"]["finish_reason"] == reported
