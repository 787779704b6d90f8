"""Reading `tool_choice` and `parallel_tool_calls`, and our own parse under a server's rules."""

import json

import pytest

from parsers import write
from playground.exports import export
from playground.inputs.cases import read_case
from playground.inputs.recordings import make_recording
from playground.model.settings import Settings
from playground.model.tool_choice import fitted
from playground.service.runs import trace_source
from tests.parsers.support import TOOLS

NAMED = {"type": "function", "function": {"name": "tide"}}
CALLS = [{"name": "tide", "arguments": {"port": "Brest"}}, {"name": "moon", "arguments": {}}]
TEXT = write("hermes", tool_calls=CALLS)


def settings(**body):
    return Settings("hermes", json.dumps({"tools": TOOLS, **body}), raw=True)


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("auto", None),
        (None, None),
        ("none", "none"),
        ("any", "required"),
        ({"type": "any"}, "required"),
        (NAMED, NAMED),
        ({"type": "function", "name": "tide"}, NAMED),
        ({"type": "tool", "name": "tide"}, NAMED),
    ],
    ids=str,
)
def test_each_apis_spelling_is_read(given, read):
    recording = make_recording(TEXT, settings(tool_choice=given))
    assert (recording.tool_choice, recording.notes) == (read, ())


def test_a_body_may_be_a_python_literal():
    body = repr({"tools": TOOLS, "parallel_tool_calls": False, "skip_special_tokens": False})
    recording = make_recording(TEXT, Settings("hermes", body))
    assert (recording.parallel_tool_calls, recording.skip_special_tokens) == (False, False)


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ({"tool_choice": "always"}, '"always" is not auto'),
        ({"tool_choice": {"type": ["x"], "function": 3}}, "is not auto"),
        ({"tool_choice": {"type": "function", "name": "sun"}}, "'sun' is not among its tools"),
        ({"tool_choice": "required", "tools": []}, "offers no tool"),
        ({"parallel_tool_calls": "no"}, "true or false"),
    ],
)
def test_what_cannot_be_used_is_named(body, why):
    recording = make_recording(TEXT, settings(**body))
    assert recording.tool_fields == []
    assert any("was ignored" in note and why in note for note in recording.notes)


def test_the_built_in_engine_says_that_it_uses_neither_and_replays_keep_both():
    trace = trace_source(TEXT, settings(tool_choice=NAMED, parallel_tool_calls=False))
    assert len(trace["message"]["tool_calls"]) == 2
    for field in ("tool_choice", "parallel_tool_calls"):
        assert any(f"{field} was ignored" in note for note in trace["notes"])
    case = read_case(export(trace, "case")[1], Settings())
    for again in make_recording(json.dumps(trace), Settings()), make_recording("", case.settings):
        assert (again.tool_choice, again.parallel_tool_calls) == (NAMED, False)


@pytest.mark.parametrize(
    ("rule", "text", "content", "names", "finish_reason"),
    [
        ("calls_as_content", TEXT, TEXT, [], "stop"),
        ("calls_dropped", TEXT, None, [], "stop"),
        ("first_call_only", TEXT, None, ["tide"], "tool_calls"),
        ("stop_after_call", TEXT, None, ["tide", "moon"], "stop"),
        ("json_calls", '[{"name": "moon", "parameters": {}}]', None, ["moon"], "tool_calls"),
        ("json_arguments", '{"port": "Brest"}', None, ["tide"], "tool_calls"),
    ],
)
def test_our_own_parse_follows_a_rule(rule, text, content, names, finish_reason):
    recording = make_recording(f"<think>Hm.</think>{text}", settings(tool_choice=NAMED))
    message = recording._replace(call_rules=(rule,)).reference_parse()
    assert (message.reasoning, message.content) == ("Hm.", content)
    assert [call.name for call in message.tool_calls] == names
    assert message.finish_reason == finish_reason


def test_output_that_is_not_the_json_that_a_rule_asks_for():
    assert fitted(["json_calls", "first_call_only"], "[moon()]") == ("not_json", "first_call_only")
    assert fitted(["json_arguments"], TEXT) == ("not_json",)
    for content in ('\n[ {\n"name', "[", None):
        assert fitted(["json_calls"], content) == ("json_calls",)
