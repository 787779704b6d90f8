"""A turn as a format's model would write it, cut into what each part becomes."""

import json
from typing import TypedDict

from parsers import write
from parsers.inspection import Format
from playground.engines.builtin.engine import Builtin
from playground.inputs.recordings import make_recording
from playground.learn.translate import PageInput, page_input
from playground.model.settings import Settings
from playground.model.trace import Trace

_CALLS: list[dict[str, object]] = [
    {"name": "tide", "arguments": {"port": "Brest", "days": 2}},
    {"name": "moon", "arguments": {}},
]
# The content and the calls to try, the fullest first.
_TURNS = [("Checking.", _CALLS), (None, _CALLS), ("Checking.", _CALLS[:1]), (None, _CALLS[:1])]


class Sample(TypedDict):
    # Each is a text and its fate. There are none if no turn could be written.
    pieces: list[list[str]]
    work: PageInput | None
    # Why the fullest turn could not be written.
    refusal: str | None


def sample_of(format: Format) -> Sample:
    reasoning = "Need both." if format.thinking else None
    refusal = None
    for content, calls in _TURNS:
        try:
            text = write(format, reasoning=reasoning, content=content, tool_calls=calls)
        except ValueError as error:
            refusal = refusal or str(error)
            continue
        work = page_input(format, text, calls)
        asked = json.dumps(format.definition) if format.definition else format.name
        return {"pieces": _pieces(trace_of(work, asked)), "work": work, "refusal": refusal}
    return {"pieces": [], "work": None, "refusal": refusal}


def trace_of(work: PageInput, format: str) -> Trace:
    """`format` is a name, or a definition as JSON text."""
    return Builtin().record(
        make_recording(work["source"], Settings(format, work["tools"], raw=True))
    )


def _pieces(trace: Trace) -> list[list[str]]:
    starts = [0, *(end for end, _ in trace["spans"])]
    return [
        [trace["text"][start:end], fate]
        for start, (end, fate) in zip(starts, trace["spans"], strict=False)
    ]
