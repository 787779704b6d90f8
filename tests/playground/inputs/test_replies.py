"""All that a valid reply may hold is read, and none of it is taken for a fault."""

import json

import pytest

from playground.inputs.reader import read_paste
from tests.playground.inputs.replies import (
    DONE,
    calls,
    cause_of,
    chunk,
    entry,
    kinds,
    run,
    sent_calls,
)

MESSAGE = {"role": "assistant", "content": "Low tide is"}
STOP, CALLED = chunk("stop", delta={}), chunk("tool_calls", delta={})


@pytest.mark.parametrize(
    "reply",
    [
        {**MESSAGE, "finish_reason": "length"},
        {"message": MESSAGE, "finish_reason": "length"},
        {"choices": [{"message": {**MESSAGE, "finish_reason": "length"}}]},
        {"choices": [{"message": MESSAGE}], "finish_reason": "length"},
    ],
)
def test_a_finish_reason_is_kept_wherever_it_stands(reply):
    trace = run(json.dumps(reply))
    assert trace["message"]["finish_reason"] == "length"
    assert "missing_finish_reason" not in kinds(trace)


ENTRY = entry("ring", '{"n": 1}', id="a", type="function")


@pytest.mark.parametrize(
    "piece", [ENTRY, [ENTRY], {"tool_calls": [ENTRY]}, {"role": "assistant", "tool_calls": [ENTRY]}]
)
def test_a_piece_of_a_reply_needs_no_finish_reason(piece):
    trace = run(json.dumps(piece, indent=2))
    assert (sent_calls(trace), kinds(trace)) == ([("ring", '{"n": 1}')], [])
    assert "carries no finish reason" in trace["notes"][0]


def test_a_model_may_wrap_its_own_call_as_an_entry():
    text = '{"type": "function", "function": {"name": "ring", "arguments": {}}}'
    assert read_paste(text).deltas is None


@pytest.mark.parametrize(("end", "reason"), [("", "length"), (DONE, "stop")])
def test_a_raw_stream_with_no_finish_reason_says_how_it_is_taken(end, reason):
    trace = run(chunk(text="a") + end)
    assert trace["finish_reason"] == reason
    assert "no finish reason" in trace["notes"][0]


@pytest.mark.parametrize(
    ("delta", "reasoning", "content"),
    [
        ({"content": None, "refusal": "No."}, None, "No."),
        ({"content": [{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]}, None, "ab"),
        ({"content": [{"type": "thinking", "thinking": [{"text": "a"}]}, "b"]}, "a", "b"),
    ],
)
def test_content_in_other_shapes(delta, reasoning, content):
    trace = run(chunk(delta=delta) + STOP)
    message = trace["message"]
    assert (message["reasoning"], message["content"], kinds(trace)) == (reasoning, content, [])


def test_a_part_that_is_not_read_is_a_finding():
    trace = run(json.dumps({**MESSAGE, "content": [{"text": "a"}, {"type": "image"}]}))
    assert cause_of(trace, "unknown_dialect") == "setup"
    assert "'image'" in trace["notes"][0]


def test_the_legacy_function_call():
    pieces = [{"name": "ring", "arguments": '{"n"'}, {"arguments": ": 1}"}]
    stream = "".join(chunk(delta={"function_call": piece}) for piece in pieces)
    trace = run(stream + chunk("function_call", delta={}))
    assert (sent_calls(trace), kinds(trace)) == ([("ring", '{"n": 1}')], [])


def test_a_custom_tools_call():
    first = {"index": 0, "id": "a", "type": "custom", "custom": {"name": "sh", "input": "ls"}}
    trace = run(calls(first) + calls({"index": 0, "custom": {"input": " -l"}}) + CALLED)
    assert (sent_calls(trace), kinds(trace)) == ([("sh", "ls -l")], [])


def test_filtered_content():
    trace = run(chunk(delta={"content": "a"}) + chunk("content_filter", delta={}))
    assert trace["message"]["finish_reason"] == "content_filter"
    assert "wrong_finish_reason" not in kinds(trace)


def test_pieces_with_no_index_join_the_call_that_they_continue():
    pieces = [entry("f", id="a"), entry(None, '{"n"'), entry(None, ": 1}")]
    pieces += [entry("f", "{", id="b"), entry(None, "}")]
    trace = run(chunk(delta={"content": "a"}) + "".join(map(calls, pieces)) + CALLED)
    assert sent_calls(trace) == [("f", '{"n": 1}'), ("f", "{}")]
    assert [(f["kind"], f["step"], f["cause"]) for f in trace["findings"]] == [
        ("missing_index", 1, "parser")
    ]


@pytest.mark.parametrize(
    "error",
    [
        'data: {"error": {"message": "out of memory"}}\n\n',
        'data: {"object": "error", "message": "out of memory"}\n\n',
        'data: {"error": {"message": "out of memory"}, "choices": [{"delta": {}}]}\n\n',
        "event: error\ndata: out of memory\n\n",
        'error: {"code": 500, "message": "out of memory"}\n\n',
        DONE + 'data: {"error": "out of memory"}',
    ],
)
@pytest.mark.parametrize("output", [{"text": "a"}, {"delta": {"content": "a"}}], ids=str)
def test_an_error_at_the_end_is_a_finding(output, error):
    trace = run(chunk("stop", **output) + error)
    assert (trace["text"], cause_of(trace, "server_error")) == ("a", "parser")
    assert "The server sent an error: out of memory." in trace["notes"]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_event_may_take_several_lines(ending):
    indented = json.dumps({"choices": [{"text": "b"}]}, indent=1).replace("\n", "\ndata: ")
    usage = 'data: {"choices": null, "usage": {}}\n\n'
    source = f"{chunk(text='a')}id: 2\ndata: {indented}\n\n{chunk('stop', text='c')}{usage}"
    paste = read_paste(source.replace("\n", ending))
    assert (paste.text, paste.cuts, paste.findings, len(paste.notes)) == ("abc", (1, 2, 3), (), 1)


def test_ollamas_generate_keeps_its_thinking_and_calls():
    call = {"function": {"name": "ring", "arguments": {"n": 1}}}
    lines = [{"thinking": "a"}, {"response": "b"}, {"tool_calls": [call], "done": True}]
    trace = run("\n".join(json.dumps({"response": "", "done": False} | line) for line in lines))
    assert (trace["message"]["reasoning"], trace["message"]["content"]) == ("a", "b")
    assert (sent_calls(trace), kinds(trace)) == ([("ring", '{"n": 1}')], [])


@pytest.mark.parametrize("line", ["event: ping\ndata: {}", 'data: {"usage": {}}', "data: ..."])
def test_an_event_that_holds_no_output_is_no_damage(line):
    paste = read_paste(f"{chunk(text='a')}{line}\n\n{chunk('stop', text='b')}")
    assert (paste.text, paste.findings, len(paste.notes)) == ("ab", (), 1)
