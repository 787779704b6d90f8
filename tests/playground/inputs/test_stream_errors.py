"""Whose fault an error inside a reply is, and replies that only speak of errors and logs."""

import json

import pytest

from playground.model.settings import Settings
from playground.service.runs import trace_source

XML = "XML syntax error on line 4: element <parameter> closed by </function>"
OPENING = ["<tool_call>", "\n<function=tide>", "\n<parameter=port>\n", "Brest"]
BROKEN = '<tool_call>{"name": "tide", "arguments": {"port": }}</tool_call>'


def ollama(tokens, error, *, lists=True):
    """Its error takes the place of the token on which the parser failed."""
    events = [
        {"message": {"role": "assistant", "content": token * (token == "Hm.")}, "done": False}
        | ({"logprobs": [{"token": token, "logprob": 0}]} if lists else {})
        for token in ["Hm.", *tokens]
    ]
    return "".join(f"{json.dumps(each)}\n" for each in [*events, {"error": error}])


def causes(trace):
    return {(finding["kind"], finding["cause"]) for finding in trace["findings"]}


@pytest.mark.parametrize(
    ("tokens", "error", "fault"),
    [
        ([*OPENING, "\n</function>\n"], XML, "missing_closer"),
        (
            ["<tool_call>", '{"name": "tide", "arguments": {"port": "Brest"}\n'],
            "failed to parse JSON: unexpected end of JSON input",
            "cut_off_call",
        ),
    ],
)
def test_a_parse_error_after_broken_tokens_is_the_models(tokens, error, fault):
    trace = trace_source(ollama(tokens, error), Settings())
    assert causes(trace) == {(fault, "model"), ("server_error", "model")}
    assert trace["summary"].startswith("The model is at fault.")


@pytest.mark.parametrize(
    ("tokens", "error"),
    [
        ([*OPENING, "\n</parameter>", "\n</function>\n"], XML),
        (OPENING, "CUDA error: out of memory"),
    ],
    ids=["well-formed tokens", "a crash inside a call"],
)
def test_any_other_error_after_tokens_is_the_servers(tokens, error):
    trace = trace_source(ollama(tokens, error), Settings())
    assert (trace["verdict"], causes(trace)) == ("faulty", {("server_error", "parser")})


def test_a_parse_error_with_no_output_blames_nobody():
    trace = trace_source(ollama(OPENING, XML, lists=False), Settings())
    assert trace["verdict"] == "unchecked"
    assert "does not show whose fault" in trace["summary"]


def test_the_output_that_a_streams_error_quotes_is_another_capture():
    source = ollama([], f"Failed to parse input at pos 0: {BROKEN}", lists=False)
    stream, quote = (trace_source(source, Settings(capture=number)) for number in (None, 2))
    assert (stream["text"], stream["captures"], quote["captures"]) == ("Hm.", 2, 2)
    assert any("its error quotes is capture 2." in note for note in stream["notes"])
    assert quote["text"] == BROKEN
    assert ("server_error", "model") in causes(quote)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "said",
    [
        "It says: Failed to parse input at pos 3: x. I will look.",
        "Its log has\nGenerated response a: output: 'b'",
        "Ollama answers error parsing tool call: raw='x', err=y",
    ],
)
def test_a_reply_that_speaks_of_a_log_is_still_a_reply(said, indent):
    choice = {"message": {"role": "assistant", "content": said}, "finish_reason": "stop"}
    trace = trace_source(json.dumps({"choices": [choice]}, indent=indent), Settings())
    assert (trace["text"], trace["engine"]["name"], trace["findings"]) == (said, "client", [])
