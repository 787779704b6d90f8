"""The Messages and Responses APIs, and listed tokens, of the real llama-server and Ollama."""

import json

import pytest

from playground.live.request import LiveRequest
from playground.live.session import stream
from playground.model.settings import Settings
from playground.model.trace import chunks_of
from tests.engines import test_llama_cpp_capturing as llama
from tests.engines.ollama_support import CALL, QUESTION, THOUGHT, TOOLS, run, running_ollama
from tests.playground.inputs.replies import kinds


@pytest.fixture(scope="module")
def llama_server():
    with llama.llama_server() as server:
        yield server


@pytest.fixture(scope="module")
def ollama():
    models = {"talks": ("qwen3.5", THOUGHT + CALL), "calls": ("qwen3.5", THOUGHT[:4] + CALL)}
    with running_ollama(**models) as it:
        yield it


def recorded(url, model, question, mode):
    request = LiveRequest("server", url=url, model=model, messages=question, mode=mode)
    *_, last = stream(request, Settings(tools=json.dumps(TOOLS)), public=False)
    assert last["error"] is None
    return last["source"]


def read(source, engine="builtin"):
    return run(source, engine, tools=json.dumps(TOOLS))


def ports(trace):
    return [json.loads(call["arguments"])["port"] for call in trace["message"]["tool_calls"]]


@pytest.mark.parametrize("mode", ["messages", "responses", "tokens"])
def test_llama_server_raises_no_alarm(llama_server, mode):
    trace = read(recorded(llama_server.url, "m", "When?", mode))
    assert (trace["message"]["content"], ports(trace), kinds(trace)) == ("On it.", ["Brést"], [])


def test_llama_server_lists_every_token_only_without_streaming(llama_server):
    def asked(**fields):
        body = llama.REQUEST | {"n_probs": 1, **fields}
        return read(llama_server.client.post("/v1/chat/completions", json=body).text)

    whole, streamed = asked(), asked(stream=True)
    assert (whole["text"], whole["verdict"]) == ("".join(llama.CHUNKS), "sound")
    assert (kinds(streamed), "is incomplete" in streamed["summary"]) == ([], True)


@pytest.mark.parametrize(("model", "mode"), [("talks", "messages"), ("calls", "responses")])
def test_ollama_raises_no_alarm(ollama, model, mode):
    trace = read(recorded(ollama[0].url, ollama[1][model], QUESTION, mode))
    assert trace["message"]["reasoning"] == "Ask the table."
    assert (ports(trace), kinds(trace)) == (["Málaga"], [])


def test_ollama_loses_the_text_before_a_call_in_responses(ollama):
    trace = read(recorded(ollama[0].url, ollama[1]["talks"], QUESTION, "responses"))
    assert kinds(trace) == ["repeated_index", "unclosed_block", "done_differs"]


@pytest.mark.parametrize("path", ["/v1", "/api/chat"])
def test_ollamas_tokens_are_checked_and_replayed(ollama, path):
    source = recorded(ollama[0].url + path, ollama[1]["talks"], QUESTION, "tokens")
    for trace in (read(source), read(source, "ollama")):
        assert (chunks_of(trace), trace["verdict"]) == (THOUGHT + CALL, "sound")
