"""Runs in vLLM's environment, and asks its server what a trace cannot: a request on each line.

The plugin is loaded by vLLM's own loaders, and the tokenizer is a real one, with a token a byte.
"""

import json
import os
import sys
from functools import cache
from importlib import import_module
from itertools import zip_longest

from playground.engines.host.worker import no_torch
from playground.engines.vllm import release
from playground.engines.vllm.backend import MODEL, Backend, Output, Renderer
from playground.engines.vllm.driver import merged, plain_delta, reasoning_in
from playground.engines.vllm.release import part
from playground.engines.vllm.server import Exchange, Server, new_serving

STOP = "<|im_end|>"
ADDED = ["<think>", "</think>", "<tool_call>", "</tool_call>"]
SPECIAL = [STOP, "<|im_start|>", "<|pad|>", "[TOOL_CALLS]", "[ARGS]"]
# In a text, this stands inside a marker that the model spells in ordinary tokens.
TYPED = "\u200b"


@cache
def tokenizer():
    tokenizers = import_module("tokenizers")
    letters = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    inner = tokenizers.Tokenizer(tokenizers.models.BPE({c: n for n, c in enumerate(letters)}, []))
    inner.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    inner.decoder = tokenizers.decoders.ByteLevel()
    inner.add_tokens(ADDED)
    inner.add_special_tokens(SPECIAL)
    fast = release.from_transformers("PreTrainedTokenizerFast")
    return fast(tokenizer_object=inner, eos_token=STOP)


def ids_of(text):
    return [number for piece in text.split(TYPED) for number in tokenizer().encode(piece)]


def outputs_of(text, size, sampling, reason, choice):
    """As the detokenizer gives them: it drops the stop token's text, and lags for a stop string."""
    ids, sent = ids_of(text), 0
    lag = max(map(len, sampling.stop or ()), default=1) - 1
    for start in range(0, len(ids), size):
        is_last = start + size >= len(ids)
        known = ids[: start + size]
        shown = known[:-1] if is_last and text.endswith(STOP) else known
        decoded = tokenizer().decode(shown, skip_special_tokens=sampling.skip_special_tokens)
        end = len(decoded) if is_last else max(len(decoded.rstrip("\ufffd")) - lag, sent)
        yield Output(decoded[sent:end], known[start:], reason if is_last else None, choice)
        sent = end


def new_server(names, prompt, model_type=""):
    return Server(Backend(model_type, Renderer(tokenizer(), prompt)), names)


def chat(names, texts, body, prompt, size, reason, model_type=""):
    """Each choice as a client has it, and what the engine was asked for."""
    exchange = Exchange(new_server(names, prompt, model_type), {**body, "n": len(texts)})
    backend, stream = exchange.backend, body["stream"]
    size = size if stream else sys.maxsize // 2
    runs = [outputs_of(text, size, backend.sampling, reason, n) for n, text in enumerate(texts)]
    events = []
    for outputs in zip_longest(*runs):
        *first, last = filter(None, outputs)
        backend.outputs += first
        events += exchange.write(last)
    grammar = getattr(backend.sampling, "structured_outputs", None)
    return {
        "choices": [choice_of([e for e in events if e["index"] == n]) for n in range(len(texts))],
        "grammar": grammar and {key: getattr(grammar, key) for key in ("structural_tag", "json")},
        "reasoning_ended": backend.options.get("reasoning_ended"),
    }


def choice_of(events):
    message = (
        merged(plain_delta(event.get("delta") or event.get("message") or {}) for event in events)
        or {}
    )
    calls = {}
    for number, call in enumerate(message.get("tool_calls", ())):
        known = calls.setdefault(call.get("index", number), {"id": call.get("id")})
        for key in ("name", "arguments"):
            known[key] = known.get(key, "") + call["function"].get(key, "")
    texts = {"reasoning": reasoning_in(message), "content": message.get("content")}
    return {**texts, "calls": [*calls.values()], "finish_reason": events[-1]["finish_reason"]}


def ask(name, method, *texts):
    """The engine's questions about token ids. Ids in the answer are given as text."""
    reasoner = part("ReasoningParserManager").get_reasoning_parser(name)(tokenizer=tokenizer())
    answer = getattr(reasoner, method)(*map(ids_of, texts))
    return tokenizer().decode(answer) if isinstance(answer, list) else answer


def responses(name, text, body, prompt):
    """The calls that the Responses route makes to its parser, whole and a token at a time."""
    protocol = import_module("vllm.entrypoints.openai.responses.protocol")
    request = protocol.ResponsesRequest(model=MODEL, input="Hello", **body)
    kind = import_module("vllm.parser").ParserManager.get_parser(name, name, True)
    whole, streaming = (kind(tokenizer(), request.tools) for _ in range(2))
    whole.set_prompt_token_ids(ids_of(prompt))
    sampling = whole.adjust_request(request).to_sampling_params(100)
    [output] = outputs_of(text, len(text), sampling, "stop", 0)
    reasoning, content, calls = whole.parse(output.text, request, True, output.ids)
    deltas = [
        streaming.parse_delta(each.text, each.ids, request, ids_of(prompt), finished=bool(each[2]))
        for each in outputs_of(text, 1, sampling, "stop", 0)
    ]
    events = [{"delta": each.model_dump(), "finish_reason": None} for each in deltas if each]
    return {
        "whole": [reasoning, content, [call.model_dump() for call in calls]],
        "streamed": choice_of(events),
        "tag": sampling.structured_outputs and sampling.structured_outputs.structural_tag,
        "reasoning_tokens": whole.count_reasoning_tokens(output.ids),
    }


def messages(name, text, tools, prompt):
    """The blocks of a whole reply from the Messages route."""
    route = import_module("vllm.entrypoints.anthropic.serving").AnthropicServingMessages
    request = import_module("vllm.entrypoints.anthropic.protocol").AnthropicMessagesRequest(
        model=MODEL, max_tokens=99, messages=[{"role": "user", "content": "Hello"}], tools=tools
    )
    backend = Backend("", Renderer(tokenizer(), prompt))
    task = new_serving(backend, (name, name), route).create_messages(request, None)
    task.send(None)
    backend.outputs += outputs_of(text, len(text), backend.sampling, "stop", 0)
    try:
        task.send(None)
    except StopIteration as done:
        return done.value.model_dump(exclude_none=True)


def main(*plugins):
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # vLLM logs to standard output.
    no_torch.install()
    release.load_release(None)
    for plugin in plugins:
        part("ToolParserManager").import_tool_parser(plugin)
        getattr(part("ReasoningParserManager"), "import_reasoning_parser", id)(plugin)
    for name, *arguments in map(json.loads, sys.stdin):
        try:
            reply = globals()[name](*arguments)
        except ValueError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
