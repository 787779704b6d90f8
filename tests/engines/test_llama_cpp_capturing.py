"""Live streams and the recipes in docs/capturing.md, against a real llama-server."""

import json
from contextlib import contextmanager

import pytest
from tokenizers import Tokenizer, models
from transformers import PreTrainedTokenizerFast

from parsers.inspection import resolve_format
from playground.engines import registry
from playground.engines.llama_cpp.launch import with_prompt
from playground.engines.llama_cpp.template import written_prompt, written_template
from playground.engines.servers.model import write_model
from playground.engines.servers.script import script_for
from playground.engines.servers.server import Command, Server
from playground.live.request import LiveRequest
from playground.live.session import stream
from playground.model.settings import Settings
from playground.service.runs import trace_source

# Its markers are special tokens, which llama-server leaves out of raw text unless it is asked.
MISTRAL = resolve_format("mistral")
CHUNKS = ["On it.", "[TOOL_CALLS]", "tide", "[ARGS]", '{"port": "', "Brést", '"}']
PARAMETERS = {"type": "object", "properties": {"port": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "tide", "parameters": PARAMETERS}}]
REQUEST = {"messages": [{"role": "user", "content": "When?"}], "tools": TOOLS}


@contextmanager
def llama_server(*flags, format=MISTRAL, chunks=CHUNKS):
    """As a user starts it, with a model that answers `REQUEST` with the chunks."""
    job = {"chunks": chunks, "stop": format.stops[0], "finish_reason": "stop"}
    prompt = written_prompt(format, False, ["tide"], "When?")
    script = with_prompt(script_for(job, format), prompt)

    def prepare(home, port):
        write_model(home / "m.gguf", script, 1, written_template(format, False))
        arguments = ["-m", "m.gguf", "--port", str(port), "-t", "1", "--temp", "0", *flags]
        return Command(arguments, {}, "/health")

    server = Server(registry.get("llama.cpp").binary(), prepare)
    try:
        server.wait_until_ready("llama.cpp")
        server.client.headers["Connection"] = "close"
        yield server
    finally:
        server.kill()


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tokenizer")
    made = PreTrainedTokenizerFast(tokenizer_object=Tokenizer(models.BPE({"a": 0}, [])))
    made.add_tokens(list(MISTRAL.tokens), special_tokens=True)
    made.chat_template, made.eos_token = written_template(MISTRAL, False), "</s>"
    made.save_pretrained(folder)
    return str(folder)


def streamed(server, **fields):
    request = LiveRequest("server", url=server.url, model="m", messages="When?", **fields)
    told = {}
    for answer in stream(request, Settings(tools=json.dumps(TOOLS)), public=False):
        told |= answer
    return trace_source(told["source"], Settings(tools=json.dumps(TOOLS)))


def assert_has_the_call(trace):
    (call,) = trace["message"]["tool_calls"]
    assert (call["name"], json.loads(call["arguments"])) == ("tide", {"port": "Brést"})
    assert trace["message"]["content"] == "On it."
    assert trace["findings"] == []


def test_chat_mode_shows_the_servers_own_deltas():
    with llama_server() as server:
        trace = streamed(server, mode="chat")
    assert_has_the_call(trace)
    assert (trace["engine"]["name"], trace["message"]["finish_reason"]) == ("client", "tool_calls")


@pytest.mark.parametrize("flags", [(), ("--special",)], ids=["plain", "special"])
def test_raw_mode_gets_the_markers_however_the_server_was_started(flags, tokenizer):
    with llama_server(*flags) as server:
        trace = streamed(server, mode="raw", tokenizer=tokenizer)
    assert trace["text"].removesuffix("</s>") == "".join(CHUNKS)
    assert (trace["format"], trace["verdict"]) == ("mistral", "sound")
    assert_has_the_call(trace)


def test_raw_mode_says_when_the_limit_cut_the_output_off(tokenizer):
    with llama_server() as server:
        trace = streamed(server, mode="raw", tokenizer=tokenizer, max_tokens=5)
    assert (trace["text"], trace["finish_reason"]) == ("".join(CHUNKS[:5]), "length")


@pytest.mark.parametrize("is_streamed", [True, False])
def test_the_recipe_captures_the_raw_output(is_streamed):
    with llama_server("--special") as server:
        rendered = server.client.post("/apply-template", json=REQUEST).json()
        reply = server.client.post(
            "/completion", json=rendered | {"stream": True} if is_streamed else rendered
        )
    trace = trace_source(reply.text, Settings(tools=json.dumps(TOOLS)))
    assert trace["text"].removesuffix("</s>") == "".join(CHUNKS)
    assert_has_the_call(trace)


def test_its_error_and_its_log_give_the_output_that_it_could_not_parse():
    chunks = ["<function=tide>", '{"port": "Brest"}', "</function>"]
    with llama_server(format=resolve_format("llama3_function"), chunks=chunks) as server:
        reply = server.client.post("/v1/chat/completions", json=REQUEST)
        log = server.take_log(until="Failed to parse", seconds=10)
    assert reply.status_code == 500
    for paste in (reply.text, "\n".join(log)):
        trace = trace_source(paste, Settings())
        assert "".join(chunks).endswith(trace["text"])
        assert "server_error" in [finding["kind"] for finding in trace["findings"]]
