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


@pytest.mark.parametrize(
    "tail", [CALL[20:], CALL[12:], "</tool_call>", " and so on.", "<function=ring>\n</function>"]
)
def test_nobody_is_blamed_for_the_start_that_a_quote_lacks(tail):
    trace = run(json.dumps({"error": f"Failed to parse input at pos 70: {tail}"}))
    assert (trace["verdict"], cause_of(trace, "partial_quote")) == ("unchecked", "setup")
    assert {finding["cause"] for finding in trace["findings"]} == {"setup"}
    assert "does not show whose fault" in trace["summary"]


def test_nobody_is_blamed_for_the_end_that_a_line_lacks():
    error = json.dumps({"error": f"Failed to parse input at pos 0: {CALL}"})
    for line in (*(error[:-n] for n in range(16, 60)), logged("gemma4", "call:ring{n:1}")[:-3]):
        assert {finding["cause"] for finding in run(line)["findings"]} == {"setup"}, line


@pytest.mark.parametrize("format", ["auto", "harmony", "hermes"])
def test_arguments_are_not_held_to_a_format(format):
    said = """error parsing tool call: raw='{"name": "a", "arguments": {}}', err=b"""
    assert kinds(run(said, format=format)) == ["server_error"]


def test_ollamas_log_inside_a_containers_json():
    trace = run(json.dumps({"log": logged("gemma4", "call:ring{n:1}") + "\n"}))
    assert sent_calls(trace) == [("ring", '{"n": 1}')]


def groqs(generation, message="No call. See 'failed_generation' for details."):
    return {"error": {"message": message, "code": "a", "failed_generation": generation}}


@pytest.mark.parametrize(
    "spell",
    [
        json.dumps,
        lambda body: json.dumps(body, indent=2),
        lambda body: f"groq.BadRequestError: Error code: 400 - {body!r}",
        lambda body: json.dumps({"error": {"message": f"Upstream: {json.dumps(body)}"}}),
        lambda body: f"{chunk(delta={'content': ''})}event: error\ndata: {json.dumps(body)}\n\n",
    ],
)
def test_groqs_failed_generation(spell):
    output = '<function=ring{"s": "it\'s"}</function>'
    trace = run(spell(groqs(output)))
    assert (trace["text"], trace["format"]) == (output, "llama3_function")
    assert cause_of(trace, "malformed_call") == cause_of(trace, "server_error") == "model"
    assert "No call." in trace["findings"][-1]["message"]


@pytest.mark.parametrize(
    "body",
    [
        groqs("I would rather not."),
        groqs('{"name": "ring", "arguments": {}}', "Tool call validation failed: no s"),
        groqs({"reason": "bad", "attempted_arguments": "{s: 1}"}),
    ],
)
def test_groq_refuses_output_that_is_well_formed_or_unmarked(body):
    trace = run(json.dumps(body))
    assert (kinds(trace), cause_of(trace, "server_error")) == (["server_error"], "model")


@pytest.mark.parametrize(
    "error",
    [
        {"error": f"Failed to parse input at pos 7: {CALL.replace(',', '')}"},
        {"error": "error parsing tool call: raw='{\"n\": 1]', err=a"},
        groqs("<function=ring{}</function>"),
    ],
)
def test_after_a_stream_the_quote_still_says_whose_fault_it_is(error):
    trace = run(f"{chunk(delta={'content': 'Ringing.'})}data: {json.dumps(error)}\n")
    assert (kinds(trace), cause_of(trace, "server_error")) == (["server_error"], "model")


@pytest.mark.parametrize("said", ["Failed to parse input at pos 7", json.dumps(groqs(""))])
def test_an_error_with_an_empty_quote_is_no_output(said):
    with pytest.raises(InputError, match="no model output to replay"):
        run(said)
