"""Several replies in one input are kept apart, and any of them can be chosen."""

import json

import pytest

from playground.inputs.reader import read_paste
from playground.model.errors import InputError
from tests.playground.inputs.replies import DONE, calls, chunk, entry, kinds, run, sent_calls


def stream(text, id=None, finish="stop"):
    return [chunk(text=text[0], id=id), chunk(finish, text=text[1], id=id)]


def ollama(*chunks):
    return [f'level=TRACE msg="builtin parser input" parser=q content="{c}"\n' for c in chunks]


def vllm(request, kind, text, finish=None):
    return f"INFO 01-02 03:04:05 [a.py:1] Generated response {request}{kind}: output: {text!r}, finish_reason: {finish}\n"  # noqa: E501


X, Y = stream("ab", "x"), stream("cd", "y")
PASTES = {
    "finish reasons": stream("ab") + stream("cd"),
    "done": [*stream("ab", "x", None), DONE, *stream("cd", "x")],
    "ids": stream("ab", "x", None) + Y,
    "interleaved": [X[0], Y[0], Y[1], DONE, X[1], DONE],
    "choices": [json.dumps({"choices": [{"index": 0, "text": "ab"}, {"index": 1, "text": "cd"}]})],
    "messages": [json.dumps({"role": "assistant", "content": c}) + "\n" for c in ("ab", "cd")],
    "ollama's reply": [json.dumps({"response": c, "done": True}) + "\n" for c in ("ab", "cd")],
    "ollama's empty chunk": ollama("a", "b", "", "c", "d", ""),
    "ollama's access log": [*ollama("ab"), '[GIN] 1 | 200 | POST "/api/chat"\n', *ollama("cd")],
    "ollama's done": [*ollama("ab"), 'msg="builtin parser output" done=true\n', *ollama("cd")],
    "vllm": [vllm("x", "", "ab"), vllm("y", "", "cd")],
    "errors": [f"Failed to parse input at pos 0: {c}\n" for c in ("ab", "ab", "cd")],
}


@pytest.mark.parametrize("name", PASTES)
def test_each_capture_can_be_chosen(name):
    source = "".join(PASTES[name])
    first, second = run(source), run(source, capture=2)
    assert (first["text"], second["text"], first["captures"]) == ("ab", "cd", 2)
    assert "holds 2 captures, and this is number 2" in second["notes"][0]
    with pytest.raises(InputError, match="no capture 3: the input holds 2 captures"):
        run(source, capture=3)


@pytest.mark.parametrize("id", [None, "x"])
def test_the_same_call_twice_is_not_joined(id):
    once = calls(entry("tide", "{}", index=0, id="a"), id=id) + chunk("tool_calls", id, delta={})
    for capture in (1, 2):
        trace = run(once * 2, capture=capture)
        assert (sent_calls(trace), kinds(trace)) == ([("tide", "{}")], [])


@pytest.mark.parametrize(
    "events",
    [
        [chunk(text="a", id="1"), chunk("stop", text="b", id="2")],
        [chunk("stop", text="a", id="x"), chunk("stop", text="b", id="x")],
        [*stream("ab"), 'data: {"choices": [], "usage": {}}\n\n', DONE],
    ],
    ids=["an id for each chunk", "an early finish reason", "usage"],
)
def test_one_reply_stays_one(events):
    trace = run("".join(events))
    assert (trace["text"], "captures" in trace) == ("ab", False)


@pytest.mark.parametrize("number", [0, 2])
def test_plain_output_is_one_capture(number):
    with pytest.raises(InputError, match=r"holds 1 capture\."):
        run("a", capture=number)


def test_vllms_raw_line_is_preferred_to_its_parsed_deltas():
    raw = '<tool_call>{"name": "f", "arguments": {}}</tool_call>'
    deltas = vllm("x", " (streaming delta)", "[tool_calls: {}]", "stop")
    paste = read_paste(deltas + vllm("x", " (streaming complete)", raw, "streaming_complete"))
    assert (paste.text, paste.finish_reason, paste.findings) == (raw, "stop", ())
    assert "damaged_capture" in kinds(run(deltas))
