"""An error that quotes the output gives that output, and stays a finding."""

import json

import pytest

from parsers import write
from playground.model.errors import InputError
from tests.playground.inputs.replies import cause_of, chunk, kinds, run, sent_calls

CALL = '<tool_call>\n{"name": "ring", "arguments": {"s": "it\'s"}}\n</tool_call>'
QUOTINGS = {
    "bare": str,
    "body": lambda said: json.dumps({"error": said}),
    "indented": lambda said: json.dumps({"error": {"code": 500, "message": said}}, indent=2),
    "exception": lambda said: f"Error code: 500 - { ({'error': {'message': said}})!r}",
    "twice": lambda said: json.dumps({"error": json.dumps({"error": said})}),
    "log": lambda said: f'time=1 level=WARN msg="chat failed" error={json.dumps(said)}\n',
}


@pytest.mark.parametrize("quoting", QUOTINGS)
@pytest.mark.parametrize(("output", "cause"), [(CALL, "parser"), (CALL.replace(",", ""), "model")])
def test_llama_cpp_is_blamed_only_for_sound_output(output, cause, quoting):
    trace = run(QUOTINGS[quoting](f"Failed to parse input at pos 7: {output}"))
    assert (trace["text"], cause_of(trace, "server_error")) == (output, cause)


@pytest.mark.parametrize("quoting", QUOTINGS)
@pytest.mark.parametrize("end", ["', err=bad character", "', err="])
def test_ollamas_raw_arguments(quoting, end):
    trace = run(QUOTINGS[quoting]('error parsing tool call: raw=\'{"n": 1}}' + end))
    assert trace["text"] == '{"n": 1}}'
    assert cause_of(trace, "malformed_call") == cause_of(trace, "server_error") == "model"
    assert "'}' follows their end" in trace["notes"][0]


def test_an_error_that_is_cut_off_inside_the_arguments():
    trace = run('{"error":"error parsing tool call: raw=\'{\\"s\\": \\"a')
    assert (trace["text"], "malformed_call" in kinds(trace)) == ('{"s": "a', False)
    assert cause_of(trace, "server_error") == "model"


def logged(parser, body):
    said = f'msg="{parser} tool call parsing failed" error="bad value"'
    return f"time=1 level=WARN source=a.go:1 {said} content={json.dumps(body)}"


@pytest.mark.parametrize(
    ("parser", "format"), [("gemma4", "gemma4"), ("qwen", "qwen3_coder"), ("lfm2", "lfm2")]
)
def test_ollamas_log_gets_back_the_markers_that_it_took_off(parser, format):
    text = write(format, tool_calls=[{"name": "ring", "arguments": {"s": "a"}}])
    tools = '[{"name": "ring", "parameters": {"s": "str"}}]'
    trace = run(logged(parser, text[text.index(">") + 1 : text.rindex("<")]), tools=tools)
    assert (sent_calls(trace), kinds(trace)) == ([("ring", '{"s": "a"}')], ["server_error"])
    assert cause_of(trace, "server_error") == "parser"
    assert "bad value" in trace["findings"][0]["message"]


def test_a_broken_call_in_ollamas_log_is_the_models():
    trace = run(logged("gemma4", "call:ring{s:'a<|\"|>}"))
    assert (trace["format"], cause_of(trace, "server_error")) == ("gemma4", "model")


def test_a_stream_that_ends_in_such_an_error_is_still_read():
    error = json.dumps({"error": f"Failed to parse input at pos 7: {CALL}"})
    trace = run(f"{chunk(delta={'content': 'Ringing.'})}data: {error}\n")
    assert (trace["text"], cause_of(trace, "server_error")) == ("Ringing.", "parser")


def test_a_line_of_ollamas_log_that_is_cut_off_gets_no_closer():
    line = "Jan  2 03:04:05 box ollama[7]: " + logged("gemma4", "call:ring{n:1}")[:-3]
    assert run(line)["text"] == "<|tool_call>call:ring{n:"


def test_a_failure_that_quotes_nothing_is_no_output():
    line = 'box: msg="qwen tool call parsing failed" error="<function> closed by </parameter>"'
    with pytest.raises(InputError, match="no model output to replay"):
        run(line)
