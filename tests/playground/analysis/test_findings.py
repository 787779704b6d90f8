import json

import pytest

from playground.analysis import schemas
from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.parsers.samples import SAMPLES
from tests.parsers.support import TOOLS, tool
from tests.playground.analysis.scripted import call, first, scripted, with_findings

OPEN, CLOSE = '<tool_call>{"name": "f", "arguments": ', "}</tool_call>"


def found(*steps, **options):
    trace = scripted(*steps, **options)
    with_findings(trace)
    return [(finding["kind"], finding["step"]) for finding in trace["findings"]]


def test_spelling_and_timing_are_no_fault():
    assert (
        found((OPEN, None), ('{"a": "é", "b": 1.50}' + CLOSE, first(r'{"b":1.5,"a":"\u00e9"}')))
        == []
    )


def test_a_wrong_value_is_found_at_the_step_that_sent_it():
    steps = (OPEN, first("")), ('{"n": -0.', call('{"n": -0.0')), ("25}" + CLOSE, call("5}"))
    whole = {"tool_calls": [{"name": "f", "arguments": '{"n": -0.25}'}]}
    assert found(*steps, whole=whole) == [("stream_differs", 1)]
    assert found(*steps) == [("unexpected_result", 1)]


@pytest.mark.parametrize(
    ("deltas", "kinds"),
    [
        ([first("")], ["invalid_arguments", "input_lost"]),
        ([first("{}"), call("", name="f")], ["repeated_name", "unexpected_result"]),
        ([first("{}"), call("", id="id0")], ["repeated_id"]),
        ([call("{}", name="f")], ["missing_id"]),
        ([call("{", id="a"), call("}", name="f")], ["missing_name"]),
        ([first("{}", index=1)], ["skipped_index"]),
        ([first("{}"), {"content": "</tool_call>"}], ["marker_leaked"]),
        ([None], ["wrong_finish_reason", "input_lost"]),
    ],
)
def test_faults_in_the_deltas(deltas, kinds):
    steps = zip([OPEN + "{}", CLOSE], [*deltas, None], strict=False)
    assert [kind for kind, _ in found(*steps)] == kinds


def test_text_that_is_never_flushed():
    assert found(("a <", {"content": "a "}), ends="stop") == [("input_lost", 1)]


def test_a_cut_off_call():
    text = OPEN + '{"s": "a'
    assert found((text, first('{"s": "a')), ends="length", finish_reason="length") == [
        ("invalid_arguments", 0),
        ("cut_off_call", 1),
    ]
    completed = found((text, first('{"s": "a"}')), finish_reason="length")
    assert completed == [("cut_off_call", 1), ("wrong_finish_reason", 1), ("cut_off_finished", 1)]


def test_without_a_reasoning_parser_the_thinking_block_is_no_leak():
    text = "<think>a</think>b"
    trace = scripted((text, {"content": text}), ends="stop")
    trace["engine"]["reasoning_parser"] = None
    with_findings(trace)
    assert trace["findings"] == []


def test_another_formats_parser_is_not_held_against_ours():
    trace = scripted(("<x>", first("{}")))
    trace["engine"]["tool_parser"] = "step3"
    with_findings(trace)
    assert (trace["findings"], "not held against" in trace["notes"][-1]) == ([], True)


@pytest.mark.parametrize("name", SAMPLES)
def test_our_own_sound_runs_have_no_findings(name):
    assert trace_source(SAMPLES[name], Settings(name, json.dumps(TOOLS)))["findings"] == []


def checked_against(schema, value):
    tools = json.dumps([tool("f", v=schema)])
    (finding,) = trace_source(f"[f(v={value!r})]", Settings("pythonic", tools))["findings"]
    return finding["kind"], finding["message"]


def test_arguments_that_break_the_schema():
    kind, message = checked_against({"type": "integer"}, "2")
    assert (kind, "at $.v, '2' is not of type 'integer'" in message) == ("schema_violation", True)


@pytest.mark.parametrize(
    "schema",
    [
        {"$ref": "urn:example:elsewhere"},
        {"$ref": "#/properties/v"},
        {"type": "text"},
        {"pattern": "^(a|aa)+$"},
    ],
)
def test_a_broken_or_slow_schema_is_named(schema, monkeypatch):
    monkeypatch.setattr(schemas, "SECONDS", 0.2)
    assert checked_against(schema, "a" * 200 + "!")[0] == "unchecked_schema"
