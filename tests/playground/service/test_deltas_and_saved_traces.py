"""Parsed deltas, saved traces, and streams cut short."""

import json

import pytest

from playground.exports import export
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import parse_source, trace_source

LEAK = '<tool_call>{"name": "g"}</tool_call>'


def sse(*deltas, finish="stop"):
    choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": finish}]
    return "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices)


def call(arguments, **first):
    function = {"arguments": arguments} | ({"name": "f"} if first else {})
    return {"tool_calls": [{"index": 0, **first, "function": function}]}


LOG = sse({"reasoning_content": "a"}, call('{"n"', id="x"), call(": 1}"), {"content": LEAK})


def found(trace):
    return [(finding["kind"], finding["step"]) for finding in trace["findings"]]


def test_parsed_deltas_are_stepped_through_as_a_client_sees_them():
    trace = trace_source(LOG, Settings())
    assert (trace["engine"]["name"], len(trace["steps"])) == ("client", 5)
    assert trace["message"]["tool_calls"] == [
        {"index": 0, "id": "x", "name": "f", "arguments": '{"n": 1}'}
    ]
    assert found(trace) == [
        ("call_as_content", 3),
        ("marker_leaked", 3),
        ("wrong_finish_reason", 4),
    ]


def test_a_log_that_stops_short():
    log = sse(call('{"n"', id="x")).split("\n\n")[0]
    assert found(trace_source(log, Settings())) == [
        ("invalid_arguments", 0),
        ("missing_finish_reason", 1),
    ]


def test_leaked_markup_is_parsed_again():
    assert trace_source(LOG, Settings(reparse=True))["message"]["tool_calls"][0]["name"] == "g"
    message, _ = parse_source(LOG, Settings())
    assert [each["name"] for each in message["tool_calls"]] == ["f", "g"]
    assert (message["reasoning"], message["content"], message["finish_reason"]) == (
        "a",
        None,
        "tool_calls",
    )


def test_a_final_response():
    response = {
        "choices": [{"message": {"content": "Easy.\n</think>\n\nSix."}, "finish_reason": "length"}]
    }
    message, _ = parse_source(json.dumps(response), Settings())
    assert (message["reasoning"], message["content"], message["finish_reason"]) == (
        "Easy.",
        "Six.",
        "length",
    )
    assert (
        parse_source(json.dumps(response), Settings(finish_reason="stop"))[0]["finish_reason"]
        == "stop"
    )


MINE = json.dumps({"version": 1, "base": "hermes", "markers": {"</think>": "</t>"}})
SAVED = trace_source(
    "a</t>" + LEAK[:-3], Settings(MINE, '[{"name": "g"}]', True, "length", "chars:7")
)


@pytest.mark.parametrize("saved", [SAVED, trace_source(LOG, Settings())], ids=["builtin", "client"])
def test_a_saved_trace_opens_whole(saved):
    assert trace_source(json.dumps(saved), Settings()) | {"notes": []} == saved | {"notes": []}


def test_a_saved_trace_runs_again_with_its_own_settings():
    again = trace_source(json.dumps(SAVED, indent=1), Settings(reparse=True))
    assert again | {"notes": [], "chunking": ""} == SAVED | {"notes": [], "chunking": ""}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (json.dumps(SAVED | {"version": 2}), "version 2"),
        (json.dumps(SAVED | {"steps": [{"end": "1"}]}), r"\$.steps\[0\].end"),
        (json.dumps(SAVED | {"text": ""}), "do not fit"),
        (json.dumps(SAVED)[:-9], "cut off"),
    ],
    ids=range(4),
)
def test_a_damaged_trace_names_the_cause(source, message):
    with pytest.raises(InputError, match=message):
        trace_source(source, Settings())


@pytest.mark.parametrize(
    ("source", "after", "held"), [("[f(s='abcd')]", 2, '{"s": "ab'), (LOG, 2, '{"n"')]
)
def test_cutting_it_short_shows_what_the_client_is_left_holding(source, after, held):
    message = trace_source(source, Settings(cut_after=after))["message"]
    assert (message["tool_calls"][0]["arguments"], message["finish_reason"]) == (held, "length")


def test_the_note_on_a_run_that_is_cut_short_claims_no_finished_call():
    whole, cut = (trace_source("[f(s='abcd')]", Settings(cut_after=n))["notes"] for n in (None, 2))
    assert whole == ["auto chose pythonic. It finishes 1 call."]
    assert cut == ["auto chose pythonic for the whole output, before it was cut short."]


def test_parsed_deltas_make_a_bug_report_but_no_test():
    trace = trace_source(LOG, Settings())
    assert "leaked into the content" in export(trace, "markdown")[1]
    with pytest.raises(InputError, match="no input for a test"):
        export(trace, "pytest")


def test_a_call_keeps_its_first_id_when_the_server_repeats_it():
    trace = trace_source(
        sse(call("{", id="c1"), {"tool_calls": [{"index": 0, "id": "c1"}]}), Settings()
    )
    assert trace["message"]["tool_calls"][0]["id"] == "c1"
    assert ("repeated_id", 1) in found(trace)


@pytest.mark.parametrize("unknown", [{"format": "later"}, {"custom_format": {"version": 9}}])
def test_a_saved_trace_of_an_unknown_format_opens_and_its_exports_say_why_not(unknown):
    saved = trace_source("[f()]", Settings()) | unknown
    trace = trace_source(json.dumps(saved), Settings())
    assert json.loads(export(trace, "trace")[1])["steps"] == saved["steps"]
    for kind in ("pytest", "markdown", "case"):
        with pytest.raises(InputError, match="This trace's format cannot be used"):
            export(trace, kind)
