"""Model output that is awkward for the core, the recorder and detection, at any size."""

import json
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from parsers import StreamParser, write
from parsers.formats import get_format
from tests.parsers.samples import SAMPLES
from tests.parsers.support import TOOLS


class Output(NamedTuple):
    name: str
    format: str
    # Each takes the size, in characters.
    text: Callable[[int], str]
    tools: Callable[[int], object] = lambda size: TOOLS


def run_of(unit, size):
    return unit * (size // len(unit))


def framed(before, unit, after=""):
    return lambda size: before + run_of(unit, size) + after


def numbered(template, size):
    """Copies of `template` that differ in the number put for `%d`."""
    return "".join(template % (100_000 + n) for n in range(size // len(template % 100_000)))


def runs(format, share=1) -> Iterator[Output]:
    """Every run in every place, or one pair in `share`: each format gets different pairs."""
    turn = list(SAMPLES).index(format)
    for row, (place, offset) in enumerate(_places(format).items()):
        before, after = SAMPLES[format][:offset], SAMPLES[format][offset:]
        for column, (run, unit) in enumerate(_units(format).items()):
            if (turn + row + column) % share == 0:
                yield Output(f"{run} at {place}", format, framed(before, unit, after))


def crowds(format, share=1) -> list[Output]:
    """Thousands of calls, keys or faults: every kind, or one in `share`."""
    return list(_crowds(format))[list(SAMPLES).index(format) % share :: share]


def _units(format):
    markers = [marker for marker in get_format(format).literals if len(marker) > 3]
    return {
        "brackets": "[",
        "braces": '{"a":',
        "angles": "<",
        "openers": _opener(format),
        "markers": "".join(markers) or "[f(",
        "near-markers": "".join(marker[:-1] for marker in markers) or "[f",
        "digits": "1",
        "letters": "a",
        "blanks": " ",
        "newlines": "\n",
        "backslashes": "\\",
        "quotes": '"',
        "surrogates": "\ud83d",
        "escaped surrogates": "\\ud83d",
    }


@cache
def _places(format):
    """An offset into the format's sample for each state and stack that it passes through."""
    parser = StreamParser(format, tools=TOOLS)
    places = {"the start": 0}
    for offset, character in enumerate(SAMPLES[format], start=1):
        parser.feed(character)
        now = parser.snapshot()
        places.setdefault(f"{now.state} {''.join(now.stack[-1:]).strip()}".strip(), offset)
    sample = SAMPLES[format]
    inside = {word: sample.find(word) + 2 for word in ("Need", "Checking", "tide", "port", "Brest")}
    inside["the number"] = sample.index("2", sample.index("days")) + 1
    return places | {f"inside {word}": at for word, at in inside.items() if at > 1}


def _written(format, calls):
    return write(format, tool_calls=calls, starts_in_reasoning=False)


def _opener(format):
    return _written(format, [{"name": "tide", "arguments": {}}]).partition("tide")[0] or "tide("


def _crowds(format):
    def repeated(make):
        """`make(count)` for the count that gives about the size."""
        return lambda size: make(size // (len(make(2)) - len(make(1))))

    def calls(name, count):
        return _written(format, [{"name": name, "arguments": {}}] * count)

    def keys(count):
        arguments = {f"k{100_000 + n}": "v" for n in range(count)}
        return _written(format, [{"name": "tide", "arguments": arguments}])

    def same_keys(count):
        head, *rest = keys(count).split("k1")
        return "port".join([head, *(piece[5:] for piece in rest)])

    def nested(size):
        value = json.loads("[" * 250 + json.dumps([1] * (size // 3)) + "]" * 250)
        return _written(format, [{"name": "tide", "arguments": {"days": value}}])

    def wide_schema(size):
        branches = [{"properties": {f"k{100_000 + n}": {}}} for n in range(size // 32)]
        return [{"name": "tide", "parameters": {"anyOf": branches}}]

    opened = "</think>" * get_format(format).starts_in_reasoning
    yield Output("calls", format, repeated(partial(calls, "moon")))
    yield Output("calls to an unknown tool", format, repeated(partial(calls, "sun")))
    yield Output("keys", format, repeated(keys))
    yield Output("one key again and again", format, repeated(same_keys))
    yield Output("keys of a wide schema", format, repeated(keys), wide_schema)
    yield Output("a long array, deep down", format, nested)
    yield Output("calls that fail", format, framed(opened, _opener(format) + "tide ?\n"))
    yield Output("calls that are prose", format, framed(opened, '[f(x [{"name": "f", 1 {"a" f(\n'))
