"""The real openai and anthropic clients and the real servers, directly and through the proxy."""

import json
import re
from contextlib import ExitStack, contextmanager
from pathlib import Path

import anthropic
import httpx2
import openai
import pytest

from tests.engines.ollama_support import CALL, QUESTION, THOUGHT, TOOLS, UNCLOSED, running_ollama
from tests.engines.test_llama_cpp_capturing import CHUNKS, llama_server
from tests.playground.proxy.support import running_proxy

SCHEMA = TOOLS[0]["function"]["parameters"]
# What differs between any two replies.
VARYING = re.compile(
    r'"(id|\w+_id|created\w*|completed_at|\w+_duration|cache\w+|prompt_n|input_tokens|\w+_ms|'
    r'\w+_per_second)":("[^"]*"|[\d.e+-]+)'
)


def chat(client, model, messages, stream):
    sdk = openai.OpenAI(base_url=f"{client.base_url}/v1", api_key="unused", http_client=client)
    if not stream:
        reply = sdk.chat.completions.create(model=model, messages=messages, tools=TOOLS)
        return reply.choices[0].message.tool_calls[0].function.arguments
    events = sdk.chat.completions.create(model=model, messages=messages, tools=TOOLS, stream=True)
    calls = [call for event in events for call in event.choices[0].delta.tool_calls or ()]
    return "".join(call.function.arguments for call in calls)


def responses(client, model, messages, stream):
    sdk = openai.OpenAI(base_url=f"{client.base_url}/v1", api_key="unused", http_client=client)
    tools = [{"type": "function", "name": "tide", "parameters": SCHEMA}]
    reply = sdk.responses.create(model=model, input=messages, tools=tools, stream=stream)
    output = list(reply)[-1].response.output if stream else reply.output
    return next(item.arguments for item in output if item.type == "function_call")


def anthropic_messages(client, model, messages, stream):
    sdk = anthropic.Anthropic(base_url=client.base_url, api_key="unused", http_client=client)
    tools = [{"name": "tide", "input_schema": SCHEMA}]
    asked = {"model": model, "messages": messages, "tools": tools, "max_tokens": 99}
    if not stream:
        return json.dumps(sdk.messages.create(**asked).content[-1].input)
    with sdk.messages.stream(**asked) as events:
        return json.dumps(events.get_final_message().content[-1].input)


def native(client, model, messages, stream):
    asked = {"model": model, "messages": messages, "tools": TOOLS, "stream": stream}
    events = map(json.loads, client.post("/api/chat", json=asked).text.splitlines())
    calls = [call for event in events for call in event["message"].get("tool_calls", ())]
    return json.dumps(calls[0]["function"]["arguments"])


class Setup:
    """A server, with one proxy that asks for tokens and one that does not."""

    def __init__(self, stack, url, folder, model, question):
        self.url, self.model = url, model
        self.messages = [{"role": "user", "content": question}]
        options = "--no-page", "--json", "--out", folder
        self.proxies = {
            tokens: stack.enter_context(running_proxy(url, *options, *["--tokens"] * tokens))
            for tokens in (False, True)
        }

    def ask(self, api, stream, url, model=None):
        """The call's arguments as the client has them, and the bytes that it read them from."""
        received = []
        hooks = {"response": [lambda reply: received.append(reply.read().decode())]}
        with httpx2.Client(base_url=url, trust_env=False, event_hooks=hooks, timeout=60) as client:
            arguments = api(client, model or self.model, self.messages, stream)
        return json.loads(arguments), [VARYING.sub(r"\1", each) for each in received]

    @contextmanager
    def through(self, tokens):
        """Gives the proxy's address. Afterwards, `row` and `trace` are of its reply."""
        proxy = self.proxies[tokens]
        try:
            yield f"http://127.0.0.1:{proxy.port}"
        finally:
            self.row = json.loads(proxy.stdout.readline())
            self.trace = json.loads(Path(self.row["file"]).read_text())

    def assert_is_the_same(self, api, stream, tokens, port):
        direct = self.ask(api, stream, self.url)
        with self.through(tokens) as url:
            assert self.ask(api, stream, url) == direct
        (call,) = self.trace["message"]["tool_calls"]
        assert direct[0] == json.loads(call["arguments"]) == {"port": port}
        assert (self.trace["tools"], self.row["model"]) == (TOOLS, self.model)


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    recitals = {"sound": ("qwen3.5", THOUGHT + CALL), "broken": ("qwen3-coder", UNCLOSED)}
    with running_ollama(**recitals) as (server, names), ExitStack() as stack:
        setup = Setup(stack, server.url, tmp_path_factory.mktemp("out"), names["sound"], QUESTION)
        setup.broken = names["broken"]
        yield setup


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    with llama_server() as server, ExitStack() as stack:
        yield Setup(stack, server.url, tmp_path_factory.mktemp("out"), "m", "When?")


each_way = pytest.mark.parametrize(
    ("stream", "tokens"),
    [(False, False), (True, False), (False, True), (True, True)],
    ids=["whole", "streamed", "whole with tokens", "streamed with tokens"],
)


@each_way
@pytest.mark.parametrize("api", [chat, responses, anthropic_messages, native])
def test_a_client_of_ollama_gets_the_same_bytes(ollama, api, stream, tokens):
    ollama.assert_is_the_same(api, stream, tokens, "Málaga")
    if stream and api is responses:  # Ollama 0.24.0 gives two of its items the same index.
        assert ollama.row["findings"][0]["kind"] == "repeated_index"
        return
    assert ollama.row["findings"] == []
    if tokens and api in (chat, native):
        assert (ollama.trace["text"], ollama.row["no_tokens"]) == ("".join(THOUGHT + CALL), None)
        assert ollama.row["verdict"] == "sound"
    else:
        assert (ollama.row["verdict"], bool(ollama.row["no_tokens"])) == ("unchecked", tokens)


@each_way
@pytest.mark.parametrize("api", [chat, responses, anthropic_messages])
def test_a_client_of_llama_server_gets_the_same_bytes(llama, api, stream, tokens):
    llama.assert_is_the_same(api, stream, tokens, "Brést")
    if tokens and api is chat and stream:
        assert llama.row["no_tokens"] == "the server refused to send them"
    elif tokens and api is chat:
        assert (llama.trace["text"], llama.row["verdict"]) == ("".join(CHUNKS), "sound")


@pytest.mark.parametrize("stream", [False, True])
def test_ollamas_generate_is_the_same_with_tokens(ollama, stream):
    def generate(client, model, _, stream):
        client.post("/api/generate", json={"model": model, "prompt": QUESTION, "stream": stream})
        return "{}"

    direct = ollama.ask(generate, stream, ollama.url)
    with ollama.through(tokens=True) as url:
        assert ollama.ask(generate, stream, url) == direct
    assert ollama.trace["text"] == "".join(THOUGHT + CALL)


def test_llama_servers_stream_without_tools_keeps_its_timings(llama):
    def without_tools(client, model, messages, stream):
        client.post("/v1/chat/completions", json={"messages": messages, "stream": stream})
        return "{}"

    direct = llama.ask(without_tools, True, llama.url)
    with llama.through(tokens=True) as url:
        assert llama.ask(without_tools, True, url) == direct
    assert '"timings"' in direct[1][0]


@each_way
def test_ollamas_errors_reach_the_client(ollama, stream, tokens):
    with ollama.through(tokens) as url, pytest.raises(openai.NotFoundError, match="'nobody' not"):
        ollama.ask(chat, stream, url, "nobody")
    assert "The server answered 404: model 'nobody' not found." in ollama.row["summary"]


def test_tokens_capture_the_output_on_which_ollamas_parser_fails(ollama):
    """It is asked only once, since Ollama may never answer for that model again."""
    with ollama.through(tokens=True) as url, pytest.raises(KeyError, match="message"):
        ollama.ask(native, True, url, ollama.broken)
    assert ollama.trace["text"] == "".join(UNCLOSED[:-1])
    assert ollama.row["verdict"] != "sound"
    assert {finding["cause"] for finding in ollama.row["findings"]} == {"model"}
    assert "XML syntax error" in json.dumps(ollama.row["findings"])
