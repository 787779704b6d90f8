"""Requests to a vLLM that has loaded our plugin, which the `release` fixture sends."""

import pytest

from tests.engines.vllm_probe import STOP

OURS = ("chunkscope_hermes", "chunkscope_hermes")
PORT = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
TOOLS = [
    {"type": "function", "function": {"name": n, "parameters": PORT}} for n in ("tide", "moon")
]
CALL = '<tool_call>{"name": "tide", "arguments": {"port": "Brést"}}</tool_call>'
TIDE = ("tide", '{"port": "Brést"}')
HEADER = "<|im_start|>assistant\n"
EARLIER = f"{HEADER}<think>Old.</think>Yes.{STOP}<|im_start|>user\nSay <think>{STOP}{HEADER}"
HERON = {"version": 2, "name": "heron", "extends": "hermes", "rename": {"<tool_call>": "<act>"}}
ANSWER = {"type": "json_schema", "json_schema": {"name": "a", "schema": PORT}}

usual = pytest.mark.parametrize("release", ["vllm"], indirect=True)
with_tags = pytest.mark.parametrize("release", ["vllm", "vllm@0.26.0"], indirect=True)
every = pytest.mark.parametrize(
    "release", ["vllm", "vllm@0.26.0", "vllm@0.13.0", "vllm@0.8.5"], indirect=True
)


def replies(release, *texts, names=OURS, prompt=HEADER, reason="stop", **body):
    """Whole, a token at a time, and several at a time."""
    body = {"tools": TOOLS, **body} if names[0] else body
    for size in (0, 1, 7):
        fields = {key: value for key, value in body.items() if value is not None}
        reply = release("chat", names, texts, {**fields, "stream": size > 0}, prompt, size, reason)
        assert "error" not in reply
        yield reply


def summary(choice):
    calls = [(call["name"], call["arguments"]) for call in choice["calls"]]
    return choice["reasoning"], choice["content"], calls, choice["finish_reason"]


def agreed(release, text, **options):
    whole, *streams = (summary(r["choices"][0]) for r in replies(release, text + STOP, **options))
    assert streams == [whole, whole]
    return whole
