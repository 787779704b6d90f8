"""The delay that the proxy adds to a chunk, beside a direct connection in the same run.

Each stream's server stamps an event as it sends it, and its client reads the same clock when that
event arrives. Streams end and begin throughout, so replies are being checked meanwhile.
"""

import argparse
import asyncio
import json
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.browser.server import free_port
from tests.playground.proxy.support import (
    CHAT,
    DONE,
    LAST_CHUNK,
    REQUEST,
    STREAM_HEAD,
    chunk,
    event,
    request,
    running_proxy,
)

GOAL_MS = 1.0
SECONDS_BETWEEN_CHUNKS = 0.02
CHUNKS_IN_A_REPLY = 200
# As long as a coding agent's conversation.
ASKED = request(CHAT, {**REQUEST, "stream": True, "messages": [{"content": "tide " * 40_000}]})
TOKENS = {"content": [{"token": "tide", "logprob": -0.1, "bytes": list(b"tide")}]}


async def serve(reader, writer):
    head = await reader.readuntil(b"\r\n\r\n")
    body = await reader.readexactly(int(head.rpartition(b"Content-Length:")[2]))
    more = {"logprobs": TOKENS} if b'"logprobs"' in body[-200:] else {}
    writer.write(STREAM_HEAD)
    for _ in range(CHUNKS_IN_A_REPLY):
        await asyncio.sleep(SECONDS_BETWEEN_CHUNKS * random.uniform(0.5, 1.5))
        writer.write(chunk(event({"content": f"{time.perf_counter():.6f}"}, **more)))
    writer.write(chunk(event({}, "stop") + DONE) + LAST_CHUNK)
    writer.close()


async def one_client(port, replies, delays):
    await asyncio.sleep(random.uniform(0, CHUNKS_IN_A_REPLY * SECONDS_BETWEEN_CHUNKS / 2))
    for _ in range(replies):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(ASKED)
        while (line := await reader.readline()) != b"0\r\n":
            assert line, "The stream broke."
            if b'"content"' in line:
                now = time.perf_counter()
                delays.append(now - float(json.loads(line[5:])["choices"][0]["delta"]["content"]))
        writer.close()


async def measure(port, streams, replies):
    """The median and the 99th percentile, in milliseconds."""
    delays = []
    await asyncio.gather(*(one_client(port, replies, delays) for _ in range(streams)))
    assert len(delays) == streams * replies * CHUNKS_IN_A_REPLY
    return 1000 * statistics.median(delays), 1000 * statistics.quantiles(delays, n=100)[-1]


async def compare(streams, replies):
    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    port = server.sockets[0].getsockname()[1]
    found = {"Direct": await measure(port, streams, replies)}
    for name, flags in {"Proxy": [], "Proxy with `--tokens`": ["--tokens"]}.items():
        with ThreadPoolExecutor() as reading, ExitStack() as stack:
            options = [*flags, "--page-port", free_port()]
            proxy = stack.enter_context(running_proxy(f"http://127.0.0.1:{port}", *options))
            assert "listed at" in proxy.stderr.readline()
            lines = reading.submit(proxy.stdout.readlines)
            found[name] = await measure(proxy.port, streams, replies)
            proxy.terminate()
            assert len(lines.result()) == streams * replies
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streams", type=int, default=50, help="at once")
    parser.add_argument("--replies", type=int, default=3, help="of each, one after another")
    args = parser.parse_args()
    found = asyncio.run(compare(args.streams, args.replies))
    direct = found["Direct"][0]
    print("| Connection | Median, ms | 99th percentile, ms | Added to the median, ms | Ratio |")
    print("|---|--:|--:|--:|--:|")
    for name, (median, worst) in found.items():
        cells = [
            f"{median:.2f}",
            f"{worst:.2f}",
            f"{median - direct:.2f}",
            f"{median / direct:.1f}",
        ]
        print(f"| {name} | {' | '.join(cells)} |")
    if missed := [name for name, (median, _) in found.items() if median - direct > GOAL_MS]:
        raise SystemExit(f"Over {GOAL_MS:g} ms were added: {', '.join(missed)}")


if __name__ == "__main__":
    main()
