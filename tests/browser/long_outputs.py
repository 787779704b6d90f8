"""Outputs in the hermes format of a given length, for tests and benchmarks of long runs."""

import json
from itertools import count


def _call(name, **arguments):
    return f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>"


def _as_many_as_fit(pieces, room, size):
    taken = []
    for piece in pieces:
        room -= size(piece)
        if room < 0:
            break
        taken.append(piece)
    return taken


def code(length):
    """One call that writes a source file."""
    functions = (f'def f{n}(x):\n    return {{"n": x[{n}], "s": "a\\tb"}}\n\n' for n in count())
    fitting = _as_many_as_fit(functions, length - 100, lambda piece: len(json.dumps(piece)) - 2)
    return _call("write_file", path="a.py", content="".join(fitting))


def prose(length):
    sentences = (f"High tide number {n} comes in after noon. " for n in count())
    return "".join(_as_many_as_fit(sentences, length, len))


def nested_array(length):
    rows = ([n, [n + 0.5, {"k": [n, "v"]}]] for n in count())
    return _call("plot", rows=_as_many_as_fit(rows, length - 100, lambda r: len(json.dumps(r)) + 2))


def many_calls(length):
    calls = (_call("tide", day=n) + "\n" for n in count())
    return "".join(_as_many_as_fit(calls, length, len))
