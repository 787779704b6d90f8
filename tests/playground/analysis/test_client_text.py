"""Deltas that a server had already parsed."""

import json

import pytest

from playground.model.settings import Settings
from playground.service.runs import trace_source

BARE = '{"name": "tide", "arguments": {"port": "Brest"}}'
CALL = f"<tool_call>\n{BARE}\n</tool_call>"
CUSTOM = {"index": 0, "id": "c", "type": "custom", "custom": {"name": "sh", "input": "ls -l"}}


def call(arguments, name="tide"):
    function = {"name": name, "arguments": arguments}
    return {"tool_calls": [{"index": 0, "id": "c", "function": function}]}


def value(text):
    return call(json.dumps({"port": text}))


def traced(deltas, reason):
    choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": reason}]
    log = "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices)
    return trace_source(log, Settings())


@pytest.mark.parametrize(
    ("deltas", "reason", "kind", "cause"),
    [
        ([{"content": CALL}], "stop", "call_as_content", "setup"),
        ([{"content": f"```json\n{BARE}\n```"}], "stop", "call_as_content", "model"),
        ([{"content": '[tide(port="Brest")]'}], "stop", "call_as_content", "model"),
        ([{"content": BARE}], "stop", "missing_opener", "model"),
        ([{"content": "call:tide{port:Brest}"}], "stop", "stripped_markers", "setup"),
        ([{"content": "<think>Hm.</think>Yes."}], "stop", "marker_leaked", "setup"),
        ([{"reasoning": "Hm."}, {"content": "</think>Yes."}], "stop", "marker_leaked", "parser"),
        ([{"reasoning": "<think>Hm."}, {"content": "Yes."}], "stop", "marker_leaked", "parser"),
        ([{"reasoning": f"Hm.\n{CALL}"}], "stop", "call_in_reasoning", "model"),
        ([call("{}"), {"content": "\n</tool_call>"}], "tool_calls", "marker_leaked", "parser"),
        ([call("{}", "tide<|channel|>final")], "tool_calls", "marker_leaked", "parser"),
        ([value("Brest</parameter>\n<parameter=n>")], "tool_calls", "marker_in_value", "parser"),
        ([call("{}{}")], "tool_calls", "invalid_arguments", "parser"),
        ([call('{"port": "Br')], "length", "invalid_arguments", "model"),
    ],
)
def test_the_leading_finding(deltas, reason, kind, cause):
    trace = traced(deltas, reason)
    leading = trace["findings"][trace["leading_finding"]]
    assert (leading["kind"], leading["cause"]) == (kind, cause)
    assert trace["verdict"] == ("faulty" if cause == "parser" else "unchecked")


@pytest.mark.parametrize(
    ("deltas", "reason"),
    [
        ([{"content": "Calls go in `<tool_call>` tags."}], "stop"),
        ([{"reasoning": "No need for a <tool_call> here."}, {"content": "Yes."}], "stop"),
        ([{"reasoning": f"I will send {BARE}"}, call("{}")], "tool_calls"),
        ([value("<response><s>Brest</s></response>")], "tool_calls"),
        ([{"content": "I cannot"}], "content_filter"),
        ([{"tool_calls": [CUSTOM]}], "tool_calls"),
        ([{"function_call": {"name": "tide", "arguments": "{}"}}], "function_call"),
        ([{"reasoning": "Hm."}], "length"),
    ],
)
def test_valid_deltas_have_no_finding_but_cannot_be_checked(deltas, reason):
    trace = traced(deltas, reason)
    assert (trace["findings"], trace["verdict"]) == ([], "unchecked")
