import json
import threading
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest

from playground.ui.queues import Lanes, lane_for


@pytest.mark.parametrize(
    ("fields", "lane"),
    [
        ({"source": ""}, "builtin"),
        ({"source": "", "engine": "vllm", "budget": 1}, "vllm"),
        ({"left": {"engine": "builtin"}, "right": {"engine": "sglang"}}, "sglang"),
        ({"engine": "made up"}, "builtin"),
        ({"left": {"engine": []}}, "builtin"),
        ([], "builtin"),
    ],
)
def test_a_lane_names_the_real_engines_that_a_request_needs(fields, lane):
    assert lane_for(json.dumps(fields)) == lane


def test_a_full_lane_does_not_hold_up_another():
    lanes, release, order = Lanes(), threading.Event(), []

    async def crowd():
        async with anyio.create_task_group() as group:
            for _ in range(50):
                group.start_soon(lanes.run, "vllm", lambda: release.wait() and order.append("slow"))
            await anyio.wait_all_tasks_blocked()
            await lanes.run("builtin", lambda: order.append("quick"))
            release.set()

    with ThreadPoolExecutor() as thread:
        thread.submit(anyio.run, crowd).result()
    assert order == ["quick", *["slow"] * 50]
