"""Following a long stream takes work in proportion to its length."""

import json

import pytest

from playground.engines import client
from playground.engines.builtin.recorder import Recorder
from playground.inputs.forms.events import ServerEvent
from playground.live.follower import Follower
from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.browser import long_outputs

SETTINGS = Settings(format="hermes", starts_in_reasoning=False)
TEXT = "</tool_call>" + long_outputs.code(12_000)
CHUNKS = [TEXT[start : start + 4] for start in range(0, len(TEXT), 4)]


def follow(events):
    follower, traces = Follower(SETTINGS), []
    for event in events:
        follower.add(event)
        update = follower.maybe_update()
        traces = [] if update["restart"] else traces
        traces.append(update["trace"])
    return follower, traces


@pytest.mark.parametrize(
    "events",
    [
        [ServerEvent(chunk) for chunk in CHUNKS],
        [ServerEvent(delta={"reasoning": "r", "content": chunk}) for chunk in CHUNKS],
    ],
    ids=["raw", "deltas"],
)
def test_the_updates_add_up_to_the_recording_and_each_step_is_read_few_times(events, monkeypatch):
    read = []
    survey, record = Recorder.trace, client.record_deltas
    monkeypatch.setattr(Recorder, "trace", lambda it: read.append(len(it.steps)) or survey(it))
    monkeypatch.setattr(
        client, "record_deltas", lambda new, *a, **k: read.append(len(new)) or record(new, *a, **k)
    )
    follower, traces = follow(events)
    # Reading every step at every update would be 1,500 times each.
    assert 0 < sum(read) < 70 * len(events)
    assert len(json.dumps(traces[-1]["message"])) < 100
    whole = trace_source(follower.recorded(), SETTINGS)
    assert "".join(trace["text"] for trace in traces) == whole["text"]
    assert [step for trace in traces for step in trace["steps"]] == whole["steps"][:-1]


def test_spans_and_findings_never_fall_far_behind():
    _, traces = follow(map(ServerEvent, CHUNKS))
    assert all("spans" in trace for trace in traces[:500])
    surveyed = [trace for trace in traces if "spans" in trace][-1]
    assert surveyed["spans"][-1][0] > 0.9 * len(TEXT)
    assert len(surveyed["findings"]) == 1


def test_deltas_after_raw_text_start_the_steps_again():
    _, traces = follow([ServerEvent("raw"), ServerEvent(delta={"content": "ab"})])
    assert [(trace["text"], trace["steps"][0]["end"]) for trace in traces] == [("ab", 2)]
