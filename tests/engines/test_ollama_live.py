"""Live streaming, and the recipes of docs/capturing.md, against a real Ollama."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from playground.live.request import LiveRequest
from playground.live.session import stream
from playground.model.settings import Settings
from playground.model.trace import chunks_of
from tests.engines.ollama_support import (
    CALL,
    QUESTION,
    THOUGHT,
    TOOLS,
    UNCLOSED,
    XML_ERROR,
    calls_of,
    run,
    running_ollama,
)
from tests.playground.live.test_servers import tokenizer_with

RECIPES = Path(__file__).parents[2] / "docs" / "capturing.md"


@pytest.fixture(scope="module")
def ollama():
    with running_ollama(
        thinker=("qwen3.5", THOUGHT + CALL), broken=("qwen3-coder", ["Looking.", *UNCLOSED])
    ) as it:
        yield it


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    return tokenizer_with("{{ messages[0].content }}", tmp_path_factory.mktemp("tokenizer"))


def ask(ollama, path, model="thinker", **fields):
    server, names = ollama
    request = LiveRequest(
        "server", url=server.url + path, model=names.get(model, model), messages=QUESTION, **fields
    )
    told = {}
    for answer in stream(request, Settings(tools=json.dumps(TOOLS)), public=False):
        told |= answer
    return told


def replayed(told):
    return run(told["source"], "builtin", tools=json.dumps(TOOLS))


@pytest.mark.parametrize("path", ["", "/v1", "/api/generate"])
def test_raw_mode_gets_each_token_unparsed(ollama, tokenizer, path):
    told = ask(ollama, path, tokenizer=tokenizer)
    trace = replayed(told)
    assert (told["error"], trace["engine"]["name"]) == (None, "builtin")
    assert list(filter(None, chunks_of(trace))) == THOUGHT + CALL
    assert calls_of(trace["message"]) == [("tide", '{"port": "Málaga"}')]


@pytest.mark.parametrize("path", ["/v1", "/api/chat"])
def test_chat_mode_gets_the_servers_deltas(ollama, path):
    told = ask(ollama, path, mode="chat")
    trace = replayed(told)
    message = trace["message"]
    assert (told["error"], trace["engine"]["name"], trace["findings"]) == (None, "client", [])
    assert (message["reasoning"], message["content"]) == ("Ask the table.", "Looking.")
    assert [json.loads(call["arguments"]) for call in message["tool_calls"]] == [{"port": "Málaga"}]
    assert message["finish_reason"] == "tool_calls"


@pytest.mark.parametrize("path", ["/v1", "/api/chat"])
def test_thinking_can_be_turned_off(ollama, path):
    message = replayed(ask(ollama, path, mode="chat", thinking=False))["message"]
    assert (message["reasoning"], message["content"][:14]) == (None, "Ask the table.")


@pytest.mark.parametrize(("mode", "path"), [("raw", "/v1"), ("chat", "/v1"), ("chat", "/api/chat")])
def test_the_limit_on_tokens_ends_it_with_length(ollama, tokenizer, mode, path):
    trace = replayed(ask(ollama, path, mode=mode, tokenizer=tokenizer, max_tokens=2))
    assert (trace["text"], trace["message"]["finish_reason"]) == ("Ask the table.", "length")


def test_the_engine_gives_what_a_client_of_v1_gets_even_when_cut_off(ollama):
    tokens = len(THOUGHT + CALL)
    live = replayed(ask(ollama, "/v1", mode="chat", max_tokens=tokens))["message"]
    ours = run(json.dumps(THOUGHT + CALL), tools=json.dumps(TOOLS), cut_after=tokens)["message"]
    for message in (live, ours):
        assert message["tool_calls"][0].pop("id")
    assert (live, live["finish_reason"]) == (ours, "tool_calls")


def test_its_parsers_error_is_shown_or_else_how_to_see_it(ollama):
    assert XML_ERROR in ask(ollama, "/api/chat", "broken", mode="chat")["error"]
    assert "end the URL in /api/chat" in ask(ollama, "/v1", "broken", mode="chat")["error"]


@pytest.mark.parametrize("path", ["/v1", "/api/chat"])
def test_a_model_that_it_lacks_is_named(ollama, path):
    error = ask(ollama, path, "nobody", mode="chat")["error"]
    assert error.endswith("It said: model 'nobody' not found")


def test_the_documented_command_captures_raw_chunks(ollama):
    server, names = ollama
    [command] = re.findall(r"```sh\n(curl [^`]*/api/generate[^`]*)```", RECIPES.read_text("utf-8"))
    for placeholder, value in {
        "curl -N http://localhost:11434": f"curl --noproxy '*' -N {server.url}",
        "MODEL": names["thinker"],
        "PROMPT": QUESTION,
        "chunkscope trace -": f"{sys.executable} -m playground trace - --json",
    }.items():
        assert placeholder in command
        command = command.replace(placeholder, value)
    trace = json.loads(subprocess.check_output(["sh", "-c", command], timeout=120))
    assert list(filter(None, chunks_of(trace))) == THOUGHT + CALL


def test_its_debug_log_can_be_pasted_whole(ollama):
    server, _ = ollama
    server.take_log()
    ask(ollama, "/api/chat", mode="chat")
    trace = run("\n".join(server.take_log(until='"/api/chat"', seconds=30)), "builtin")
    assert list(filter(None, chunks_of(trace))) == THOUGHT + CALL
