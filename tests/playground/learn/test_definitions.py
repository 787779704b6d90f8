"""What the editor starts from and shows, and its lesson."""

import json
from pathlib import Path

import pytest

from parsers import format_names
from playground.inputs.forms.templates import looks_like_a_template
from playground.learn.definition_lesson import load_definition_lesson
from playground.learn.definitions import preview, whole_definition
from playground.learn.formats import format_page
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import trace_source


@pytest.mark.parametrize("name", format_names())
def test_a_copy_of_a_format_previews_as_that_format(name):
    shown, page = preview(whole_definition(name)), format_page(name)
    assert shown["name"] == f"my_{name}"
    assert (shown["sample"]["pieces"], shown["diagram"]) == (page["sample"], page["diagram"])


def test_a_draft_is_laid_out_even_if_it_is_wrong():
    assert whole_definition('{"calls": {"syntax": 3}}') == '{\n  "calls": {"syntax": 3}\n}\n'


@pytest.mark.parametrize("text", ["", "hermes", "[]"])
def test_only_an_object_is_a_definition(text):
    with pytest.raises(InputError, match="is a JSON object"):
        preview(text)


def test_a_turn_that_cannot_be_written_leaves_a_smaller_sample_and_the_reason():
    unframed = {"version": 2, "extends": "hermes", "calls": {"framing": "none"}, "thinking": None}
    sample = preview(json.dumps(unframed))["sample"]
    assert "cannot represent" in sample["refusal"]
    assert ['"tide"', "name"] in sample["pieces"]


def test_each_step_of_the_lesson_changes_what_it_says_and_the_last_reads_the_output():
    lesson = load_definition_lesson()
    work, steps = lesson["work"], lesson["steps"]
    goals = [json.dumps(step["goal"]) for step in steps]
    assert len(set(goals)) == len(goals)
    assert "'calls' is missing" in steps[0]["goal"]["mistake"]
    before, last = (step["definition"] for step in steps[-2:])
    assert preview(before)["sample"]["pieces"] != steps[-1]["goal"]["sample"]
    trace = trace_source(work["source"], Settings(last, work["tools"], raw=True))
    message = trace["message"]
    assert (message["reasoning"], message["content"]) == ("Need the tide.", "Checking.")
    assert message["tool_calls"][0]["arguments"] == '{"port": "Brest", "days": 2}'
    assert (trace["findings"], trace["spans"]) == ([], steps[-2]["goal"]["spans"])


def test_the_server_tells_a_template_from_an_output_as_the_page_does():
    cases = json.loads((Path(__file__).parents[2] / "js/template-or-output.json").read_text())
    assert all(map(looks_like_a_template, cases["templates"]))
    assert not any(map(looks_like_a_template, cases["outputs"]))
