"""Live streams of the Messages and Responses APIs, and of listed tokens, from mocks on loopback."""

import json
import subprocess
import sys

import pytest

from playground.live.request import LiveRequest
from playground.live.session import stream
from playground.model.settings import Settings
from tests.playground.inputs import token_lists
from tests.playground.inputs import typed_replies as t
from tests.playground.inputs.replies import chunk, entry, run
from tests.playground.inputs.typed_replies import MESSAGES, RESPONSES, placed, sse
from tests.playground.live.scripted_server import scripted_server

SCHEMA = {"type": "object"}
HISTORY = [
    {"role": "system", "content": "Be brief."},
    {"role": "assistant", "content": None, "tool_calls": [entry("tide", '{"days": 1}', id="a")]},
    {"role": "tool", "tool_call_id": "a", "content": "Six."},
]
FAILED = {"type": "error", "error": {"message": "Overloaded"}}
GROQS = {"error": {"message": "No call.", "failed_generation": "<function=tide{}</function>"}}
STREAMS = {
    "messages": sse(MESSAGES),
    "responses": sse(RESPONSES),
    "unclosed": sse(t.BROKEN["no block stop"][0]),
    "differing": sse(t.BROKEN["other arguments"][0]),
    "no reason": sse(t.BROKEN["no reason"][0]),
    "broken off": sse(MESSAGES[:10]),
    "failed": sse([*MESSAGES[:10], FAILED]),
    "a quote": f"{chunk(delta={'content': 'a'})}data: {json.dumps(GROQS)}\n\n",
    "tokens": token_lists.stream(token_lists.with_delta(4, token_lists.arguments("25")), total=8),
    "tokens with gaps": token_lists.stream(total=8, drops_held=True),
}


def ask(server, path="", **fields):
    fields = {"model": "m", "key": "secret", "mode": "chat", "messages": "Hi", **fields}
    settings = Settings(tools=json.dumps([{"name": "tide", "parameters": SCHEMA}]))
    told, steps = {}, []
    for answer in stream(
        LiveRequest("server", url=server.url + path, **fields), settings, public=False
    ):
        told |= answer
        steps += answer.get("trace", {}).get("steps", [])
    return told, steps


@pytest.mark.parametrize("name", STREAMS)
def test_the_recording_gives_what_the_paste_gives(name):
    with scripted_server((200, STREAMS[name])) as server:
        told, steps = ask(server)
    pasted, recorded = run(STREAMS[name]), run(told["source"])
    for key in ("steps", "findings", "summary", "message"):
        assert recorded[key] == pasted[key]
    assert steps == pasted["steps"][:-1] or name == "tokens with gaps"


@pytest.mark.parametrize("how", [{"mode": "messages"}, {"path": "/v1/messages", "mode": "raw"}])
def test_a_request_to_the_messages_api(how):
    with scripted_server((200, sse(MESSAGES))) as server:
        told, _ = ask(server, **how, messages=json.dumps(HISTORY))
    ((path, headers, body),) = server.requests
    assert (path, headers["x-api-key"], told["error"]) == ("/v1/messages", "secret", None)
    assert (body["system"], body["tools"]) == (
        "Be brief.",
        [{"name": "tide", "input_schema": SCHEMA}],
    )
    assert [turn["content"][0] for turn in body["messages"]] == [
        {"type": "tool_use", "id": "a", "name": "tide", "input": {"days": 1}},
        {"type": "tool_result", "tool_use_id": "a", "content": "Six."},
    ]


def test_a_request_to_the_responses_api():
    with scripted_server((200, sse(RESPONSES))) as server:
        ask(server, mode="responses", messages=json.dumps(HISTORY))
    ((path, _, body),) = server.requests
    assert (path, body["max_output_tokens"], body["tools"][0]["name"]) == (
        "/v1/responses",
        512,
        "tide",
    )
    assert [item["type"] for item in body["input"]] == [
        "message",
        "function_call",
        "function_call_output",
    ]


def test_tokens_are_asked_for_until_the_server_refuses():
    with scripted_server(
        (400, "no logprobs here"), (200, chunk("stop", delta={"content": "a"}))
    ) as server:
        told, _ = ask(server, mode="tokens")
    assert ["logprobs" in body for _, _, body in server.requests] == [True, False]
    assert "refuses logprobs" in told["notes"][0]


def test_a_key_in_an_error_is_not_recorded():
    with scripted_server((200, sse([*MESSAGES[:3], {**FAILED, "error": "bad secret"}]))) as server:
        told, _ = ask(server, mode="messages")
    assert "secret" not in json.dumps(told)
    assert [kind for kind, _, _ in placed(run(told["source"]))] == ["server_error"]


@pytest.mark.parametrize(
    ("name", "first", "finding"),
    [
        ("unclosed", "(message_start)", "13, unclosed_block"),
        ("tokens", "'On it.'", "5, unexpected"),
    ],
)
def test_a_pipe_prints_steps_as_they_come(name, first, finding, pytestconfig):
    head, blank, tail = STREAMS[name].partition("\n\n")
    command = [sys.executable, "-m", "playground", "trace", "-"]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, encoding="utf-8", **pipes) as process:
        process.stdin.write(head + blank)
        process.stdin.flush()
        early = [process.stdout.readline() for _ in range(3)]
        rest = process.communicate(tail, timeout=60)[0]
    assert first in early[2]
    assert (rest.startswith("2 "), f"step {finding}" in rest) == (True, True)
