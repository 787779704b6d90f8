"""Replies that list the model's tokens beside the server's deltas."""

import json

from tests.playground.inputs.replies import chunk, entry

TOKENS = ["On it.", "<tool_call>", '\n{"name": "tide", ', '"arguments": {"days": ', "2.50", "}}\n"]
TOKENS += ["</tool_call>"]
OUTPUT = "".join(TOKENS)


def arguments(text):
    return {"tool_calls": [entry(None, text, index=0)]}


DELTAS = [{"content": "On it."}, {}, {"tool_calls": [entry("tide", index=0, id="a")]}]
DELTAS += [arguments('{"days": '), arguments("2.50"), arguments("}"), {}]


def logprobs(*tokens):
    spelled = [token if isinstance(token, bytes) else token.encode() for token in tokens]
    entries = [
        {"token": s.decode(errors="replace"), "logprob": 0, "bytes": list(s)} for s in spelled
    ]
    return {"content": entries}


def stream(deltas=DELTAS, tokens=TOKENS, *, finish="tool_calls", total=None, drops_held=False):
    pairs = [pair for pair in zip(deltas, tokens, strict=True) if pair[0] or not drops_held]
    events = [chunk(delta=delta, logprobs=logprobs(token)) for delta, token in pairs]
    usage = {"choices": [], "usage": {"completion_tokens": total}}
    return "".join(
        [*events, chunk(finish, delta={}), f"data: {json.dumps(usage)}\n\n" * bool(total)]
    )


def with_delta(step, delta):
    return [*DELTAS[:step], delta, *DELTAS[step + 1 :]]
