"""The named endpoints, through `gradio_client`."""

import json
from http.client import HTTPConnection

import pytest
from gradio_client.exceptions import AppError

pytestmark = pytest.mark.not_on_site(reason="It has no HTTP API.")

CALL = '<tool_call>{"name": "f", "arguments": {"n": 1}}</tool_call>'
DEEP_TOOLS = '[{"name": "f", "parameters": ' + '{"items": ' * 300 + "{}" + "}" * 301 + "]"


def test_only_the_four_are_named(client):
    info = client.view_api(return_format="dict")
    assert sorted(info["named_endpoints"]) == ["/detect", "/hunt", "/parse", "/trace"]
    assert info["unnamed_endpoints"] == {}


def test_each_answers(client):
    message = client.predict(CALL, tools=[{"name": "g"}], api_name="/parse")
    assert (message["tool_calls"][0]["name"], message["diagnostics"][0]["kind"]) == (
        "f",
        "unknown_tool",
    )
    trace = client.predict(CALL, "hermes", options={"chunking": "whole"}, api_name="/trace")
    assert [step["end"] for step in trace["steps"]] == [len(CALL)] * 2
    assert client.predict(CALL, api_name="/detect")[0]["format"] == "hermes"
    assert client.predict("[f()]", api_name="/hunt")["found"] is False


def test_a_lone_surrogate_does_not_break_the_answer(client):
    assert client.predict(r'["a\ud83db"]', api_name="/parse")["content"] == "a?b"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": 3}, "text must be a string"),
        ({"text": "a" * 2_000_001}, "limit of 2 MB"),
        ({"text": "", "format": "x"}, "Unknown format"),
        ({"text": "", "options": {"plugin": "a.py"}}, "Unknown option 'plugin'"),
        ({"text": "", "options": {"raw": "yes"}}, "raw cannot be 'yes'"),
        ({"text": "", "tools": " " * 2_000_001}, "limit of 2 MB"),
        ({"text": "", "tools": DEEP_TOOLS}, "256"),
    ],
    ids=range(7),
)
def test_arguments_are_checked(client, arguments, message):
    with pytest.raises(AppError, match=message):
        client.predict(**arguments, api_name="/parse")


def test_too_many_steps_are_refused(client):
    with pytest.raises(AppError, match="limit of 250,000"):
        client.predict("a" * 250_000, "hermes", options={"chunking": "chars:1"}, api_name="/trace")


@pytest.mark.parametrize(
    "path", ["/gradio_api/queue/join", "/chunkscope/trace", "/chunkscope/hunt"]
)
def test_a_huge_body_is_refused_before_it_has_been_sent(url, path):
    connection = HTTPConnection(url.removeprefix("http://"), timeout=60)
    headers = {"Content-Type": "application/json", "Content-Length": str(10**10)}
    connection.request("POST", path, b"a" * 10_000, headers)
    response = connection.getresponse()
    assert (response.status, json.load(response)) == (
        413,
        {"error": "The input is over the limit of 2 MB."},
    )
    connection.close()
