import json
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat

import anyio
import pytest

from playground.ui import body_limit

BLOCK = b"a" * 1_000_000
TRACE_START = json.dumps({"source": json.dumps({"version": 1, "engine": {}}, indent=1)}).encode()


def offer(blocks, declared=None, *, public=False):
    """The status and answer, and how many bytes were taken from the client."""
    blocks, taken, sent = iter(blocks), [], []
    headers = [(b"content-length", b"%d" % declared)] if declared else []

    async def receive():
        block = next(blocks, b"")
        taken.append(len(block))
        return {"type": "http.request", "body": block, "more_body": bool(block)}

    async def send(message):
        sent.append(message)

    async def count_bytes(_, receive, send):
        size = 0
        while (message := await receive())["more_body"]:
            size += len(message["body"])
        await send({"status": 200})
        await send({"body": str(size)})

    app = body_limit.BodyLimit(count_bytes, public=public)
    # In a thread of its own, since the browser tests keep an event loop running in this one.
    with ThreadPoolExecutor() as thread:
        thread.submit(anyio.run, app, {"type": "http", "headers": headers}, receive, send).result()
    return sent[0]["status"], json.loads(sent[1]["body"]), sum(taken)


@pytest.mark.parametrize(
    ("start", "limit", "most", "public"),
    [
        (b"{", "2 MB", body_limit.MAX_BODY_BYTES, False),
        (TRACE_START, "250 MB", body_limit.MAX_TRACE_BODY_BYTES, False),
        (b"{", "2 MB", 14_000_000, True),
        (TRACE_START, "20 MB", 40_000_000, True),
    ],
    ids=["text", "trace", "public text", "public trace"],
)
def test_an_endless_body_is_refused_at_the_limit_or_at_once_if_it_says_so(
    start, limit, most, public
):
    for declared, allowed in [(None, most), (most + 1, len(start))]:
        status, answer, taken = offer(chain([start], repeat(BLOCK)), declared, public=public)
        assert (status, f"over the limit of {limit}" in answer["error"]) == (413, True)
        assert taken <= allowed + len(BLOCK)


def test_a_body_within_its_limit_arrives_whole():
    assert offer([BLOCK] * 32)[:2] == (200, body_limit.MAX_BODY_BYTES)
    assert offer([TRACE_START, *[BLOCK] * 40])[:2] == (200, len(TRACE_START) + 40_000_000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_saved_trace_has_room_as_a_file_too(encoding):
    start = json.dumps({"version": 1, "engine": {}}, indent=1).encode(encoding)
    assert offer([start, *[BLOCK] * 40])[:2] == (200, len(start) + 40_000_000)


def test_a_crowded_public_server_turns_large_requests_away_until_there_is_room():
    async def crowd():
        release, statuses = anyio.Event(), []

        async def slow(scope, _, send):
            if scope["slow"]:
                await release.wait()
            await send({"status": 200})

        async def note(message):
            statuses.extend([message["status"]] if "status" in message else [])

        async def visit(body, is_slow=False):
            async def receive():
                return {"type": "http.request", "body": body}

            await app({"type": "http", "headers": [], "slow": is_slow}, receive, note)

        app = body_limit.BodyLimit(slow, public=True)
        async with anyio.create_task_group() as group:
            for _ in range(body_limit.MAX_PUBLIC_LARGE_REQUESTS):
                group.start_soon(visit, BLOCK, True)
            await anyio.wait_all_tasks_blocked()
            await visit(BLOCK)
            await visit(b"{}")
            release.set()
        await visit(BLOCK)
        return statuses

    with ThreadPoolExecutor() as thread:
        statuses = thread.submit(anyio.run, crowd).result()
    assert statuses == [413, *[200] * (body_limit.MAX_PUBLIC_LARGE_REQUESTS + 2)]
