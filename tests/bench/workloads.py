"""The outputs that are timed: one message, written in each format and cut as `markers:4`."""

import json
import random
from dataclasses import dataclass, field
from functools import cache

from parsers import write
from parsers.formats import get_format
from parsers.writing import tools_for
from playground.inputs.chunking import cut, read_chunking
from playground.inputs.paste import Paste
from playground.inputs.recordings import make_recording
from playground.model.settings import Settings

KB = 1000

_WORDS = """
the tide turns twice a day and harbour charts give its height above datum for each port so that
a pilot can tell when there is water enough over the bar while spring tides run stronger than neaps
""".split()  # noqa: SIM905
_FUNCTION = '''\
def {verb}_{noun}(readings: list[dict], limit: int = {number}) -> str:
    """Return the {noun} of every reading that is below the limit."""
    lines = []
    for index, reading in enumerate(readings):
        if reading["{noun}"] < limit and not reading.get('stale'):
            lines.append(f"{{index}}: {{reading['{noun}']:.2f}} m")
    return "\\n".join(lines)


'''


@dataclass(frozen=True)
class Message:
    content: str | None = None
    calls: list = field(default_factory=list)


def _call(name, **arguments):
    return {"name": name, "arguments": arguments}


def _repeat(make, size):
    rng, parts, length = random.Random(0), [], 0
    while length < size:
        parts.append(make(rng))
        length += len(str(parts[-1]))
    return parts


def code(size):
    def function(rng):
        verb, noun = rng.sample(_WORDS, 2)
        return _FUNCTION.format(verb=verb, noun=noun, number=rng.randrange(1000))

    source = "".join(_repeat(function, size))[:size].rstrip()
    return Message(calls=[_call("write_file", path="tides.py", content=source)])


def prose(size):
    def sentence(rng):
        words = " ".join(rng.choices(_WORDS, k=rng.randint(6, 18))).capitalize()
        return words + rng.choice([". ", ". ", ". ", " (see below). ", ".\n\n", ":\n- "])

    return Message(content="".join(_repeat(sentence, size))[:size].rstrip())


def short_calls(count):
    rng = random.Random(0)
    ports = ["Brest", "Dover", "Saint-Malo", "Cuxhaven", "A Coruña", "Den Helder"]
    # With a third argument, SGLang's pythonic parser would not finish twelve calls.
    arguments = [{"port": rng.choice(ports), "days": rng.randint(1, 14)} for _ in range(count)]
    return Message(calls=[_call("get_tides", **each) for each in arguments])


def nested_array(size):
    def row(rng):
        place = [round(rng.uniform(-90, 90), 3), round(rng.uniform(-180, 180), 3)]
        return [rng.randrange(10_000), place, {"port": rng.choice(_WORDS), "dry": False}]

    return Message(calls=[_call("save_rows", rows=_repeat(row, size))])


WORKLOADS = {
    "code 1 KB": (code, KB),
    "code 10 KB": (code, 10 * KB),
    "code 100 KB": (code, 100 * KB),
    "code 1 MB": (code, 1000 * KB),
    "prose 10 KB": (prose, 10 * KB),
    "12 calls": (short_calls, 12),
    "array 100 KB": (nested_array, 100 * KB),
}


@cache
def message_of(workload):
    make, size = WORKLOADS[workload]
    return make(size)


def expected(workload):
    """What a client must end up with, in the form of `timing.received`."""
    message = message_of(workload)
    return [message.content, [[call["name"], call["arguments"]] for call in message.calls]]


def recording_of(workload, format):
    message = message_of(workload)
    text = write(format, content=message.content, tool_calls=message.calls)
    # SGLang only runs its tool parser if a tool is offered.
    tools = tools_for(message.calls or short_calls(1).calls)
    empty = make_recording("", Settings(format=format, tools=json.dumps(tools)))
    # Cut here, because 1 MB has more chunks than the debugger lets a trace have.
    cuts = cut(Paste(text), read_chunking("markers:4"), markers=get_format(format).tokens)
    return empty._replace(text=text, cuts=cuts)
