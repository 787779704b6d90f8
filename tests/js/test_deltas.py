"""The page and Python join the same deltas into the same message."""

import json
import random
import subprocess
from pathlib import Path

import pytest
from deno import find_deno_bin

from playground.model.messages import assemble
from playground.model.settings import Settings
from playground.service.runs import trace_source


def part(index=0, id=..., **function):
    """A delta for one call. `...` leaves a key out."""
    fields = {"index": index, "id": id, "function": function or ...}
    return {"tool_calls": [{key: value for key, value in fields.items() if value is not ...}]}


def message(*calls, reasoning=None, content=None):
    keys = ("index", "id", "name", "arguments")
    calls = [dict(zip(keys, call, strict=True)) for call in calls]
    return {"reasoning": reasoning, "content": content, "tool_calls": calls}


CASES = {
    "a repeated id": (
        [part(id="c1", name="f"), part(id="c1", arguments="{}")],
        message((0, "c1", "f", "{}")),
    ),
    "a changed id": (
        [part(id="c1", name="f"), part(id="c2", arguments="{}")],
        message((0, "c1", "f", "{}")),
    ),
    "a late id": (
        [part(id="", name="f"), part(id=None, arguments="{"), part(id="c1", arguments="}")],
        message((0, "c1", "f", "{}")),
    ),
    "a repeated name": (
        [part(name="f", arguments="{"), part(name="f", arguments="}")],
        message((0, None, "ff", "{}")),
    ),
    "no index": (
        [part(..., "c1", name="f", arguments="{}"), part(..., "c2", name="g", arguments="{}")],
        message((0, "c1", "f", "{}"), (1, "c2", "g", "{}")),
    ),
    "interleaved calls, out of order": (
        [part(3, name="g", arguments="["), part(0, name="f"), part(3, arguments="]")],
        message((3, None, "g", "[]"), (0, None, "f", "")),
    ),
    "one call twice in a delta": (
        [{"tool_calls": [*part(name="f")["tool_calls"], *part(arguments="{}")["tool_calls"]]}],
        message((0, None, "f", "{}")),
    ),
    "null and empty fields": (
        [
            {"content": None, "reasoning": "", "tool_calls": None},
            {"content": "a", "reasoning": None, "tool_calls": []},
            part(name=None, arguments=None),
            part(name="", arguments=""),
            part(1),
        ],
        message((0, None, None, ""), (1, None, None, ""), content="a"),
    ),
}


def random_delta(rng):
    def text():
        return rng.choice([None, "", "a", "b", "🌊"])

    if rng.random() < 0.3:
        return {rng.choice(["content", "reasoning"]): text()}
    function = {key: text() for key in ("name", "arguments") if rng.random() < 0.7}
    return part(rng.randrange(3), rng.choice([..., None, "", "c1", "c2"]), **function)


def on_the_page(traces):
    command = [find_deno_bin(), "run", Path(__file__).with_name("assemble.js")]
    return json.loads(subprocess.check_output(command, input=json.dumps(traces).encode()))


def without_finish_reason(message):
    return {key: value for key, value in message.items() if key != "finish_reason"}


@pytest.mark.parametrize(("deltas", "expected"), CASES.values(), ids=list(CASES))
def test_both_give_the_right_message_for_a_pasted_stream(deltas, expected):
    events = [f"data: {json.dumps({'choices': [{'delta': delta}]})}\n\n" for delta in deltas]
    trace = trace_source("".join(events), Settings())
    assert without_finish_reason(trace["message"]) == expected
    assert on_the_page([trace]) == [expected]


def test_both_agree_on_deltas_that_no_paste_has_tidied():
    rng = random.Random(0)
    streams = [[random_delta(rng) for _ in range(rng.randint(1, 8))] for _ in range(500)]
    traces = [
        {"text": "", "steps": [{"end": 0, "delta": delta} for delta in deltas]}
        for deltas in streams
    ]
    expected = [without_finish_reason(assemble(deltas, None)) for deltas in streams]
    assert on_the_page(traces) == expected
