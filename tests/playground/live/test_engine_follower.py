"""A real engine follows a stream. transformers is the one that needs no install."""

import time

import pytest

from playground.inputs.forms.events import ServerEvent
from playground.live.follower import Follower
from playground.model.settings import Settings
from playground.service.runs import trace_source

CHUNKS = ["One", " moment.", "<tool_call>", '{"name": "tide", ', '"arguments": {}}', "</tool_call>"]


def follow(follower, chunks, shown):
    """Until the engine has all but the last chunk, which may turn out to end the stream."""
    for chunk in chunks:
        follower.add(ServerEvent(chunk))
    wanted = shown["sent"] = shown.get("sent", 0) + len(chunks)
    deadline = time.monotonic() + 60
    while shown.get("engine") != "transformers" or len(shown["steps"]) < wanted - 1:
        assert time.monotonic() < deadline
        if update := follower.maybe_update():
            trace = update["trace"]
            before = [] if update["restart"] else shown["steps"]
            shown |= {"engine": trace["engine"]["name"], "steps": before + trace["steps"]}
            shown["restarts"] = [*shown.get("restarts", []), *[shown["engine"]] * update["restart"]]
        time.sleep(0.01)


@pytest.mark.slow
@pytest.mark.parametrize("stands_in", [True, False])
def test_its_steps_are_those_of_the_final_run(stands_in):
    settings = Settings(engine="transformers", format="hermes", starts_in_reasoning=False)
    follower, shown = Follower(settings, stands_in=stands_in), {}
    follow(follower, CHUNKS[:3], shown)
    follow(follower, CHUNKS[3:], shown)
    follower.close()
    assert shown["restarts"] == ["builtin"] * stands_in + ["transformers"]
    final = trace_source(follower.recorded(), settings, lines=False)
    assert shown["steps"] == final["steps"][: len(CHUNKS) - 1]
