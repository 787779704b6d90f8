import threading
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest

from playground.model.settings import Settings
from playground.service.requests import CompareRequest, EmptyRequest, HuntRequest, RunRequest
from playground.ui.queues import WorkQueues, queue_for


@pytest.mark.parametrize(
    ("request_made", "queue"),
    [
        (RunRequest("", Settings()), "work"),
        (HuntRequest("", Settings(engine="vllm"), 1), "work vllm"),
        (CompareRequest("", Settings(), Settings(engine="sglang")), "work sglang"),
        (RunRequest("", Settings(engine="made up")), "work"),
        (EmptyRequest(), "work"),
    ],
)
def test_a_queue_names_the_real_engines_that_a_request_needs(request_made, queue):
    assert queue_for("work", request_made) == queue


def test_a_full_queue_does_not_hold_up_another():
    queues, release, order = WorkQueues(), threading.Event(), []

    async def crowd():
        async with anyio.create_task_group() as group:
            for _ in range(50):
                group.start_soon(
                    queues.run, "vllm", lambda: release.wait() and order.append("slow")
                )
            await anyio.wait_all_tasks_blocked()
            await queues.run("builtin", lambda: order.append("quick"))
            release.set()

    with ThreadPoolExecutor() as thread:
        thread.submit(anyio.run, crowd).result()
    assert order == ["quick", *["slow"] * 50]
