"""Each example is what its label says."""

from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest

from parsers import format_names
from playground.inputs.examples import load_examples
from playground.model.assets import ASSETS
from playground.service.runs import trace_source

EXAMPLES = load_examples()
# What each format would have without a file of its own.
with mock.patch.object(Path, "glob", return_value=[]):
    WRITTEN = [replace(each, id=f"written {each.id}") for each in load_examples()]


def of_kind(kind):
    chosen = [example for example in EXAMPLES + WRITTEN if example.kind == kind]
    return pytest.mark.parametrize("example", chosen, ids=lambda example: example.id)


@of_kind("sound")
def test_a_sound_example_has_no_findings(example):
    trace = trace_source(example.source, example.settings)
    assert (trace["format"], trace["findings"]) == (example.format, [])
    assert trace["message"]["tool_calls"] or trace["message"]["content"]


@of_kind("broken")
def test_a_broken_example_has_findings(example):
    assert trace_source(example.source, example.settings)["findings"]


@of_kind("truncated")
def test_a_truncated_example_ends_by_length_and_reports_each_cut_off_call(example):
    trace = trace_source(example.source, example.settings)
    assert trace["message"]["finish_reason"] == "length"
    assert len(trace["findings"]) >= len(trace["result"]["unfinished"])
    assert trace["result"]["unfinished"] or not trace["message"]["tool_calls"]


@pytest.mark.parametrize("name", format_names())
def test_each_format_has_every_kind(name):
    for examples in (EXAMPLES, WRITTEN):
        kinds = {example.kind for example in examples if example.format == name}
        assert kinds == {"sound", "broken", "truncated"}


def test_each_file_is_for_a_format():
    assert {path.stem for path in (ASSETS / "examples").iterdir()} <= set(format_names())


def test_ids_are_unique():
    assert len({example.id for example in EXAMPLES}) == len(EXAMPLES)
