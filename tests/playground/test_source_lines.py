"""What is made of the lines in a saved trace: the terminal's excerpt and the report's links."""

import json

import pytest

from playground.cli import main
from playground.exports import export
from playground.inputs.forms.saved import maybe_trace
from playground.model.errors import InputError
from playground.model.source import functions_that_ran
from tests.playground.traced_source import FILE, trace_with_lines


@pytest.fixture
def command(tmp_path, capsys):
    def run(*options, status=0):
        (file := tmp_path / "trace.json").write_text(json.dumps(trace_with_lines()))
        assert main(["trace", str(file), *options]) == status
        return "".join(capsys.readouterr())

    return run


def test_the_first_wrong_step_is_printed_unasked(command):
    shown = command()
    assert f"{FILE}:14, in Tide.send" in shown
    assert ">    14 + return Delta(rest)" in shown
    assert "rest = '-0.0'" in shown


def test_any_step_is_printed_when_asked(command):
    assert ">    12 |     return Delta(arguments)" in command("--step", "2")
    assert "It returned 'all of it'" in command("--step", "whole")
    assert "no lines for step 1" in command("--step", "1", status=2)
    assert "There is no step 99" in command("--step", "99", status=2)


@pytest.mark.parametrize(
    ("engine", "folder"),
    [
        ({"name": "vllm"}, "vllm-project/vllm/blob/v1.2.3"),
        ({"name": "sglang"}, "sgl-project/sglang/blob/v1.2.3/python"),
        ({"name": "transformers"}, "huggingface/transformers/blob/v1.2.3/src"),
    ],
)
def test_the_report_links_to_the_lines_at_the_tag(engine, folder):
    trace = trace_with_lines()
    trace["engine"] |= {**engine, "version": "1.2.3"}
    report = export(trace, "markdown")[1]
    assert f"(https://github.com/{folder}/{FILE}#L14) in `Tide.send`" in report
    assert f"{FILE}#L13-L14)" in report


@pytest.mark.parametrize(
    ("engine", "file"),
    [
        ({"checkout": {"folder": "vllm", "commit": "abc1234"}}, FILE),
        ({"version": "0.36.1.dev7+g1234"}, FILE),
        ({}, "my_plugin.py"),
        ({}, "../../../../other/project/a.py"),
    ],
)
def test_what_is_at_no_tag_has_its_excerpt_and_no_link(engine, file):
    trace = json.loads(json.dumps(trace_with_lines()).replace(FILE, file))
    trace["engine"] |= engine
    report = export(trace, "markdown")[1]
    assert "return Delta(rest)" in report
    assert "github.com" not in report


def test_the_function_that_made_the_wrong_delta_leads():
    assert [f["name"] for f in functions_that_ran(trace_with_lines())] == ["Tide.send", "read"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda trace: trace["steps"][2].update(lines=3),
        lambda trace: trace["steps"][2].update(lines=[["a.py"]]),
        lambda trace: trace["steps"][2]["frames"][0].pop("locals"),
        lambda trace: trace["code"]["whole"].update(lines=3),
        lambda trace: trace["code"].update(wrong_step=99),
        lambda trace: trace["code"]["functions"][0].update(source=None),
        lambda trace: trace.pop("lines"),
    ],
)
def test_damaged_lines_are_refused(damage):
    damage(trace := trace_with_lines())
    with pytest.raises(InputError, match="is damaged at"):
        maybe_trace(json.dumps(trace))
