"""A saved trace with the lines of a made-up parser, for tests that need no real engine."""

import json
from pathlib import Path

FILE = "vllm/tool_parsers/tide.py"
SEND = """\
    def send(self, arguments):
        if not self.sent:
            return Delta(arguments)
        rest = arguments[len(self.sent) :]
        return Delta(rest)"""
READ = "def read(text):\n    return text.strip()"


def frame(line, function, value, **known):
    made = {"made_delta": function == "Tide.send", "locals": known}
    return {
        "file": FILE,
        "line": line,
        "function": function,
        "event": "return",
        "value": value,
        **made,
    }


def trace_with_lines():
    """Its fifth step is wrong, and its first has no lines."""
    frozen = Path(__file__).parents[1] / "frozen" / "trace-v1-vllm.json"
    trace = json.loads(frozen.read_bytes())
    trace["lines"] = [[[FILE, n] for n in lines] for lines in ([2, 11, 12], [2, 11, 13, 14], [2])]
    for step in trace["steps"][1:]:
        step |= {"lines": 0, "frames": [frame(12, "Tide.send", "Delta('{')")]}
    trace["steps"][4] |= {
        "lines": 1,
        "new_lines": [[FILE, 13], [FILE, 14]],
        "frames": [frame(14, "Tide.send", "Delta('-0.0')", rest="'-0.0'")],
    }
    trace["code"] = {
        "functions": [
            {"file": FILE, "name": "read", "line": 1, "source": READ},
            {"file": FILE, "name": "Tide.send", "line": 10, "source": SEND},
        ],
        "whole": {"lines": 2, "frames": [frame(2, "read", "'all of it'")]},
        "wrong_step": 4,
    }
    return trace
