"""Pastes that once raised or never ended. How fast they are read is for tests/bench/awkward.py."""

import json
import sys

import pytest

from playground.inputs.paste import Paste
from playground.inputs.reader import read_paste
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import trace_source

HUGE = "0x" + "f" * 5000


def chat(delta):
    return f'data: {{"choices": [{{"delta": {delta}}}]}}\n'


@pytest.mark.parametrize(
    "source",
    [
        '"' + " " * 500_000 + "x",
        '1. "a"\n2. "' + "\r" * 500_000 + "x",
        "Delta" * 200_000,
        'msg="builtin parser input"' * 50_000,
        "Delta(content=f'" + "{a}" * 60_000 + "')",
    ],
    ids=["blanks", "returns", "type names", "log words", "f-string"],
)
def test_a_long_run_that_is_nearly_a_form_is_plain_text(source):
    assert read_paste(source) == Paste(source)


def test_a_script_may_hold_f_strings():
    assert read_paste("text = '<think>'\nprint(f'{text}')").text == "<think>"


@pytest.mark.parametrize(
    "value",
    [HUGE, f"{{{HUGE}: 1}}", "{" * 90 + r"'\\'" + ": 1}" * 90],
    ids=["a huge number", "a huge key", "dicts as keys"],
)
def test_a_python_value_that_cannot_be_spelled_out_spoils_nothing_else(value):
    function = f"Function(name='f', arguments={{'a': {value}}})"
    paste = read_paste(f"ChoiceDelta(content='a', tool_calls=[Call(function={function})])")
    assert paste.text == "a"
    assert json.loads(paste.deltas[0]["tool_calls"][0]["function"]["arguments"]).keys() == {"a"}


@pytest.mark.parametrize("index", ["-1", str(2**53), "9" * 4300], ids=["negative", "large", "huge"])
def test_an_impossible_index_counts_as_none(index):
    paste = read_paste(chat(f'{{"tool_calls": [{{"index": {index}}}, {{}}]}}'))
    assert [call["index"] for call in paste.deltas[0]["tool_calls"]] == [0, 1]


@pytest.mark.parametrize(
    "line",
    [
        chat('{"tool_calls": [{"function": {"arguments": {"a": %s}}}]}'),
        'data: {"error": %s}\n',
        'data: {"other": %s}\n',
    ],
    ids=["arguments", "error", "no event"],
)
def test_no_depth_of_one_line_loses_the_others(line):
    limit = sys.getrecursionlimit()
    for depth in range(limit - 150, limit):
        deep = line % ("[" * depth + "]" * depth)
        assert read_paste(deep + chat('{"content": "a"}')).text == "a"


def test_an_error_that_holds_a_huge_number_is_still_an_error():
    with pytest.raises(InputError, match="a server's error"):
        read_paste(f"{{'error': {HUGE}}}")


@pytest.mark.parametrize("number", ["NaN", "-Infinity", "1e999"])
def test_a_saved_trace_that_no_browser_could_read_is_refused(number):
    trace = trace_source("a", Settings())
    trace["result"]["other"] = "NUMBER"
    with pytest.raises(InputError, match="damaged"):
        read_paste(json.dumps(trace).replace('"NUMBER"', number))
