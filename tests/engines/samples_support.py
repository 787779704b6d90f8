"""Runs texts on a real engine, and puts results in a form that can be compared."""

import json

from playground.engines import registry
from playground.inputs.recordings import make_recording
from playground.model.settings import Settings
from tests.parsers.support import TOOLS

CALLS = [
    {"name": "tide", "arguments": {"port": "Brest", "days": 2}},
    {"name": "moon", "arguments": {}},
]


def run(engine, text, format, *, tools=TOOLS, timeout=None, **settings):
    """`text` may be a list of chunks."""
    raw = isinstance(text, str)
    settings = Settings(format=format, tools=json.dumps(tools), raw=raw, **settings)
    recording = make_recording(text if raw else json.dumps(text), settings)
    return registry.get(engine).record(recording, timeout=timeout)


def plain(message):
    """Blanks around the texts do not count, and arguments are values."""
    return {
        "reasoning": (message["reasoning"] or "").strip() or None,
        "content": (message["content"] or "").strip() or None,
        "tool_calls": [
            {"name": call["name"], "arguments": json.loads(call["arguments"])}
            for call in message["tool_calls"]
        ],
        "finish_reason": message["finish_reason"],
    }


def both(trace):
    """What the stream and the whole text gave."""
    assert "failure" not in trace
    return plain(trace["message"]), plain(trace["result"])


def states(trace):
    return [step["state"] for step in trace["steps"] if "state" in step]


def held_after(trace, count):
    """The held text after the first `count` steps."""
    now = {key: value for step in trace["steps"][:count] for key, value in step.items()}
    in_place = "" if now["held_from"] is None else trace["text"][now["held_from"] : now["end"]]
    return now.get("held_text") or in_place
