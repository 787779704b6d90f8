"""Talks to sglang_probe.py, and assembles its replies as a client would."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from parsers.inspection import resolve_format
from playground.engines import registry
from tests.parsers import support

TOOLS = [{"type": "function", "function": function} for function in support.TOOLS]
STOP = {"type": "stop", "matched": 2}
HELLO = [{"role": "user", "content": "Hello"}]


@contextmanager
def started_probe(environment):
    engine = registry.get("sglang")
    script = Path(__file__).with_name("sglang_probe.py")
    command = [engine.installed()[0], script, engine.folder.parent]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    environment = {**os.environ, "HF_HUB_OFFLINE": "1", **environment}
    with subprocess.Popen(command, env=environment, **pipes) as process:

        def ask(name, argument=None):
            print(json.dumps([name, argument]), file=process.stdin, flush=True)
            line = process.stdout.readline()
            assert line, "The probe failed. Its error is in the captured output."
            reply = json.loads(line)
            assert "raised" not in reply, reply["raised"]
            return reply["result"]

        yield ask
        process.kill()


def serve(probe, format, *choices, ending=STOP, prompt="", parsers=None, **request):
    """Each choice is a list of chunks. The reply's `stream` and `whole` have a message for each."""
    tool, reasoning = parsers or [f"chunkscope_{format}"] * 2
    job = {"format": format, "tool_parser": tool, "reasoning_parser": reasoning, "prompt": prompt}
    request = {"model": "model", "messages": HELLO, "tools": TOOLS, "n": len(choices), **request}
    case = {"job": job, "request": request, "choices": choices, "ending": ending}
    reply = probe("serve", {**case, "tokens": resolve_format(format).tokens})
    events = reply["stream"]
    reply["stream"] = [
        _assembled([(e["delta"], e["finish_reason"]) for e in events if e["index"] == index])
        for index in range(len(choices))
    ]
    reply["whole"] = [_assembled([(c["message"], c["finish_reason"])]) for c in reply["whole"]]
    return reply


def agreed(reply):
    """The one message that both ways give, apart from ids."""
    [stream], [whole] = reply["stream"], reply["whole"]
    assert {**stream, "ids": None} == {**whole, "ids": None}
    return stream


def _assembled(parts):
    message = {"reasoning": "", "content": "", "calls": [], "ids": [], "finish_reason": None}
    for part, finish_reason in parts:
        message["reasoning"] += part.get("reasoning_content") or ""
        message["content"] += part.get("content") or ""
        message["finish_reason"] = finish_reason or message["finish_reason"]
        for call in part.get("tool_calls") or ():
            if call.get("id"):
                message["ids"].append(call["id"])
                message["calls"].append([call["function"]["name"], ""])
            message["calls"][call["index"]][1] += call["function"]["arguments"]
    return message
