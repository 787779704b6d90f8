"""Servers that differ from OpenAI's, and proxies between. All are mocks on loopback."""

import json
import os
import socketserver
import threading

import pytest
from tokenizers import Tokenizer, models
from transformers import PreTrainedTokenizerFast

from playground.live.prompt import Prompt, render
from playground.live.proxies import maybe_proxy
from playground.live.request import LiveRequest
from playground.live.session import stream
from playground.model.settings import Settings
from tests.playground.inputs.replies import DONE, calls, chunk, entry, kinds, run
from tests.playground.live.scripted_server import scripted_server

HELLO = (200, chunk(delta={"content": "a"}), chunk("stop", delta={"content": "b"}))
# Only a mock proxy is ever told this name.
FAR = "http://model.invalid"


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def tokenizer_with(template, folder):
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=Tokenizer(models.BPE({"a": 0}, [])))
    tokenizer.chat_template = template
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tokenizer")
    return {"mode": "raw", "tokenizer": tokenizer_with("U: {{ messages[0].content }}", folder)}


def ask(url, **changes):
    fields = {"url": url, "model": "m", "key": "secret", "mode": "chat", "messages": "Hi"}
    told = {}
    for answer in stream(LiveRequest("server", **fields | changes), Settings(), public=False):
        told |= answer
    return told


@pytest.mark.parametrize(
    "events",
    [
        ["\ufeff" + HELLO[1], HELLO[2], 'data: {"choices": null, "usage": {}}\n\n', DONE],
        ['data: {"choices":\ndata: [{"text": "a"}]}\n\n'],
        [chunk(text="a"), chunk(text="b"), DONE],
        [chunk(delta={"refusal": "a"})],
        [chunk(text="a"), "event: error\ndata: out of memory\n\n"],
        [calls(entry("f", "{", id="a")), calls(entry(None, "}")), chunk("tool_calls", delta={})],
        [chunk("stop", id="x", text="a"), chunk("stop", id="x", text="b")],
    ],
    ids=["mark and usage", "lines", "done", "refusal", "error", "no index", "early finish"],
)
def test_a_stream_is_the_same_live_and_pasted(events):
    with scripted_server((200, *events)) as server:
        live = run(ask(server.url)["source"])
    assert live["text"]
    assert live == run("".join(events))


def test_a_byte_order_mark_and_null_choices_are_no_fault():
    usage = 'data: {"choices": null, "usage": {}}\n\n'
    with scripted_server((200, "\ufeff", *HELLO[1:], usage, DONE)) as server:
        told = ask(server.url)
    assert (told["error"], run(told["source"])["text"], kinds(run(told["source"]))) == (
        None,
        "ab",
        [],
    )


@pytest.mark.parametrize(
    ("refusals", "limits"),
    [
        (["Unsupported parameter: max_tokens"], [{"max_completion_tokens": 512}]),
        (
            ["unknown field max_tokens", "unknown field max_completion_tokens"],
            [{"max_completion_tokens": 512}, {}],
        ),
        (["max_tokens is too large"], []),
    ],
)
def test_a_limit_that_is_refused_is_spelled_another_way(refusals, limits):
    with scripted_server(*((400, said) for said in refusals), HELLO) as server:
        told = ask(server.url)
    sent = [{k: v for k, v in body.items() if "max" in k} for _, _, body in server.requests]
    assert sent == [{"max_tokens": 512}, *limits]
    assert (told["error"] is None) == bool(limits)
    assert bool(told.get("notes")) == ({} in limits)


@pytest.mark.parametrize("path", ["/v1", "/api/generate"])
def test_ollama_gets_the_prompt_as_raw_text(path, raw):
    templated = 'data: {"system_fingerprint": "fp_ollama", "choices": [{"text": "no"}]}\n\n'
    lines = ['{"response": "a\x85", "done": false}\n{"res', 'ponse": "b", "done": true}']
    with scripted_server(*[(200, templated)] * (path == "/v1"), (200, *lines)) as server:
        told = ask(server.url + path, **raw)
    route, _, body = server.requests[-1]
    assert (route, body["raw"], body["prompt"]) == ("/api/generate", True, "U: Hi")
    assert (told["error"], run(told["source"])["text"]) == (None, "a\x85b")
    assert body["options"] == {"num_predict": 512}


@pytest.mark.parametrize(
    ("spelling", "text"),
    [
        ("{% for k, v in given.items() %}{{ k }}={{ v }}{% endfor %}", "n=1"),
        ("{{ given | tojson }}", '{"n": 1}'),
        ("{{ 'json ' + given }}", 'json {"n":1}'),
    ],
)
def test_a_template_gets_earlier_arguments_as_it_takes_them(spelling, text, tmp_path):
    template = "{% set given = messages[0].tool_calls[0].function.arguments %}" + spelling
    messages = json.dumps([{"role": "assistant", "tool_calls": [entry("f", '{"n":1}')]}])
    request = LiveRequest("server", messages=messages)
    assert render(tokenizer_with(template, tmp_path), request, None, Prompt()) == text


def test_what_is_left_out_of_a_request_body_is_named():
    body = {"model": "m", "messages": [{"role": "user", "content": "Hi"}], "seed": 1}
    with scripted_server(HELLO) as server:
        assert ask(server.url, messages=json.dumps(body))["notes"][0].endswith("not: seed.")


@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5")])
def test_a_server_on_this_machine_is_reached_directly(variable, scheme, monkeypatch):
    with scripted_server(HELLO) as server, scripted_server() as proxy:
        monkeypatch.setenv(variable, proxy.url.replace("http", scheme))
        assert ask(server.url)["error"] is None
    assert (len(server.requests), proxy.requests) == (1, [])


@pytest.mark.parametrize(
    ("host", "is_proxied"),
    [
        *((host, False) for host in ("localhost", "[::1]", "0.0.0.0", "192.0.2.9", "a.near.test")),
        *((host, True) for host in ("model.invalid", "198.51.100.1", "localhost.invalid")),
    ],
)
def test_which_hosts_would_go_through_the_proxy(host, is_proxied, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "proxy.invalid:1")
    monkeypatch.setenv("NO_PROXY", "near.test, 192.0.2.0/24")
    assert (maybe_proxy(f"http://{host}:8000/v1") is not None) == is_proxied


def test_a_proxy_is_used_for_others_and_named_when_it_may_be_at_fault(monkeypatch):
    with scripted_server(HELLO, (502, "no route")) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert ask(FAR)["error"] is None
        assert "or the proxy in HTTP_PROXY, answered 502" in ask(FAR)["error"]
        monkeypatch.setenv("HTTP_PROXY", proxy.url.replace("http", "gopher"))
        assert "proxy in HTTP_PROXY is unusable" in ask(FAR)["error"]
    assert [path for path, *_ in proxy.requests] == [f"{FAR}/v1/chat/completions"] * 2


class _Socks(socketserver.BaseRequestHandler):
    """Answers each message of the handshake as its script says, and connects to nothing."""

    def handle(self):
        for answer in self.server.answers:
            self.request.recv(4096)
            self.request.sendall(answer)


@pytest.mark.parametrize(
    "answers", [[b"\5\0", b"\5\4\0\1\0\0\0\0\0\0"], [b"nonsense"]], ids=["unreachable", "no socks"]
)
def test_a_socks_proxy_that_fails_is_named(answers, monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), _Socks) as proxy:
        proxy.answers = answers
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        assert "through the proxy in ALL_PROXY, was refused or failed" in ask(FAR)["error"]
