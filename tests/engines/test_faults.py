"""Every known engine fault is flagged, and the hunt finds those that depend on chunking."""

import json
from dataclasses import replace

import pytest

from playground.learn.gallery import recorded
from playground.model.settings import Settings
from playground.service.investigations import compare_sources, hunt_source
from playground.service.runs import trace_source
from playground.service.verdicts import verdicts
from scripts.record_gallery import cases, settings_of

CASES = cases()
STREAMS_DIFFERENTLY = [case for case in CASES if case["engine_streamed"] != case["engine_whole"]]


def behaviour(trace):
    """All that the gallery claims, without the ids that an engine makes up anew."""
    calls = [(call["name"], call["arguments"]) for call in trace["message"]["tool_calls"]]
    findings = [(finding["kind"], finding["step"]) for finding in trace["findings"]]
    return trace["engine"], trace["message"]["content"], calls, findings


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_it_is_flagged_as_the_gallery_shows(case):
    ours = Settings(case["format"], json.dumps(case["tools"]), case["starts_in_reasoning"])
    comparison = compare_sources(json.dumps(case["chunks"]), settings_of(case), ours)
    assert comparison["left"]["findings"]
    # Compare holds stream against stream, so it cannot see a fault of the non-streaming parse.
    streams_right = case["engine_streamed"] == {
        k: case["expected"][k] for k in ("content", "tool_calls")
    }
    assert (comparison["conflict"] is None) == streams_right
    assert comparison["right"]["findings"] == []
    assert behaviour(comparison["left"]) == behaviour(recorded()[case["id"]]["trace"]), (
        "run scripts/record_gallery.py"
    )


@pytest.mark.parametrize("case", STREAMS_DIFFERENTLY, ids=lambda case: case["id"])
def test_the_hunt_finds_it_from_the_text_alone(case):
    *_, report = hunt_source(case["output"], settings_of(case), budget=120)
    assert (report.found, report.synthetic) == (True, False)
    assert len(report.chunks) <= len(case["chunks"])
    trace = trace_source(case["output"], replace(settings_of(case), chunking=report.chunking))
    assert "stream_differs" in [finding["kind"] for finding in trace["findings"]]


def test_a_verdict_for_every_engine():
    found = {
        each["engine"]: each["verdict"]
        for each in verdicts("[f(n=-5)]", Settings(chunking="whole"))
    }
    assert (found["builtin"], found["vllm"], found["sglang"]) == ("sound", "sound", "faulty")
