"""The trace of our own parser says just what the parser itself shows."""

import gc
import json

import pytest

from parsers import StreamParser, openai_delta
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.model.trace import STICKY_KEYS, chunks_of
from playground.service.runs import trace_source
from tests.parsers.samples import SAMPLES
from tests.parsers.support import TOOLS

CALLS = "[" + ", ".join(['tide(port="Brest", days=2)'] * 3) + "]"


@pytest.mark.parametrize("format", SAMPLES)
def test_every_step_matches_the_parsers_snapshot(format):
    settings = Settings(format=format, chunking="chars:3", tools=json.dumps(TOOLS), raw=True)
    trace = trace_source(SAMPLES[format], settings)
    steps, shown = trace["steps"], {}
    opened = trace["starts_in_reasoning"]
    parser = StreamParser(format, tools=TOOLS, starts_in_reasoning=opened, id_seed=0)
    for step, chunk in zip(steps[:-1], chunks_of(trace), strict=True):
        assert step.get("delta") == openai_delta(parser.feed(chunk))
        shown |= {key: step[key] for key in STICKY_KEYS if key in step}
        reason, held_from = shown["held_reason"], shown["held_from"]
        assert parser.snapshot() == (
            shown["state"],
            tuple(shown["stack"]),
            "" if held_from is None else trace["text"][held_from : step["end"]],
            shown["withheld_suffix"],
            steps[reason]["held_reason"] if isinstance(reason, int) else reason,
        )


@pytest.mark.parametrize("key", ["held_reason", "moves"])
def test_a_value_is_spelled_out_once_and_the_trace_reopens(key):
    trace = trace_source(CALLS, Settings())
    values = [step[key] for step in trace["steps"] if step.get(key) is not None]
    spelled = [json.dumps(value) for value in values if not isinstance(value, int)]
    assert len(set(spelled)) == len(spelled) < len(values)
    assert trace_source(json.dumps(trace), Settings())["steps"] == trace["steps"]


@pytest.mark.parametrize("key", ["held_reason", "moves"])
@pytest.mark.parametrize("first", [0, 1, 10**6])
def test_a_saved_trace_that_repeats_nothing_is_refused(key, first):
    trace = trace_source(CALLS, Settings())
    trace["steps"][0].pop(key, None)
    trace["steps"][1][key] = first
    with pytest.raises(InputError, match=rf"steps\[1\].{key}: it repeats nothing"):
        trace_source(json.dumps(trace), Settings())


def test_recording_leaves_the_collector_on():
    trace_source(CALLS, Settings())
    assert gc.isenabled()
