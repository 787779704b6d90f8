"""The delay that the proxy adds to a chunk, beside a direct connection in the same run.

The server has a process of its own, and stamps an event as it sends it. The client reads the same
clock as bytes arrive, and parses them only afterwards. Streams end and begin throughout, so replies
are being checked meanwhile.
"""

import argparse
import asyncio
import multiprocessing
import random
import re
import socket
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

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
# 50 tokens a second for each stream, as from a GPU that serves 50 at once.
SECONDS_BETWEEN_CHUNKS = 0.02
CHUNKS_IN_A_REPLY = 300
# As long as a coding agent's conversation.
ASKED = request(CHAT, {**REQUEST, "stream": True, "messages": [{"content": "tide " * 40_000}]})
TOKEN = {"token": "tide", "logprob": -0.123456, "bytes": list(b"tide")}
REPEATED = b'"object":"chat.completion.chunk","created":1790000000,"model":"heron-30b","id"'
STAMP = b"0000000000.000000"


async def answer(reader, writer, batched):
    head = await reader.readuntil(b"\r\n\r\n")
    body = await reader.readexactly(int(head.rpartition(b"Content-Length:")[2]))
    listed = {"content": [{**TOKEN, "top_logprobs": [TOKEN]}]}
    more = {"logprobs": listed if b'"logprobs"' in body[-200:] else None}
    framed = chunk(event({"content": STAMP.decode()}, **more).replace(b'"id"', REPEATED))
    before, after = framed.split(STAMP)
    writer.write(STREAM_HEAD)
    for _ in range(CHUNKS_IN_A_REPLY):
        to_next_step = SECONDS_BETWEEN_CHUNKS - time.monotonic() % SECONDS_BETWEEN_CHUNKS
        spread = SECONDS_BETWEEN_CHUNKS * random.uniform(0.5, 1.5)
        await asyncio.sleep(to_next_step if batched else spread)
        writer.write(b"%b%017.6f%b" % (before, time.monotonic(), after))
    writer.write(chunk(event({}, "stop") + DONE) + LAST_CHUNK)
    writer.close()


def serve(listener, batched):
    async def forever():
        server = await asyncio.start_server(lambda *ends: answer(*ends, batched), sock=listener)
        await server.serve_forever()

    asyncio.run(forever())


class Client(asyncio.BufferedProtocol):
    def __init__(self, arrivals):
        self.arrivals, self.buffer = arrivals, memoryview(bytearray(65_536))
        self.ended = asyncio.Event()

    def get_buffer(self, sizehint):
        return self.buffer

    def buffer_updated(self, nbytes):
        self.arrivals.append((time.monotonic(), data := bytes(self.buffer[:nbytes])))
        if data.endswith(LAST_CHUNK):
            self.ended.set()

    def connection_lost(self, exc):
        self.ended.set()


async def one_client(port, replies, arrivals):
    await asyncio.sleep(random.uniform(0, CHUNKS_IN_A_REPLY * SECONDS_BETWEEN_CHUNKS / 2))
    connect = asyncio.get_running_loop().create_connection
    for _ in range(replies):
        transport, client = await connect(lambda: Client(arrivals), "127.0.0.1", port)
        transport.write(ASKED)
        await client.ended.wait()
        transport.close()


async def measure(port, streams, replies):
    """The median and the 99th percentile in milliseconds, and the client's share of a core."""
    arrivals, began, used = [], time.monotonic(), time.process_time()
    await asyncio.gather(*(one_client(port, replies, arrivals) for _ in range(streams)))
    share = (time.process_time() - used) / (time.monotonic() - began)
    stamps = re.compile(rb'"content":"([\d.]+)"')
    delays = [1000 * (now - float(sent)) for now, data in arrivals for sent in stamps.findall(data)]
    assert len(delays) == streams * replies * CHUNKS_IN_A_REPLY
    return statistics.median(delays), statistics.quantiles(delays, n=100)[-1], share


def compare(port, streams, replies):
    found = {"Direct": asyncio.run(measure(port, streams, replies))}
    for name, flags in {"Proxy": [], "Proxy with `--tokens`": ["--tokens"]}.items():
        command = running_proxy(f"http://127.0.0.1:{port}", *flags, "--page-port", free_port())
        with ThreadPoolExecutor() as reading, command as proxy:
            assert "listed at" in proxy.stderr.readline()
            lines = reading.submit(proxy.stdout.readlines)
            found[name] = asyncio.run(measure(proxy.port, streams, replies))
            proxy.terminate()
            assert len(lines.result()) == streams * replies
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streams", type=int, default=50, help="at once")
    parser.add_argument("--replies", type=int, default=2, help="of each, one after another")
    parser.add_argument("--batched", action="store_true", help="send all streams' chunks together")
    args = parser.parse_args()
    listener = socket.create_server(("127.0.0.1", 0), backlog=args.streams)
    multiprocessing.Process(target=serve, args=(listener, args.batched), daemon=True).start()
    found = compare(listener.getsockname()[1], args.streams, args.replies)
    direct = found["Direct"][0]
    print("| Connection | Median, ms | 99th percentile, ms | Added to the median, ms | Ratio |")
    print("|---|--:|--:|--:|--:|")
    for name, (median, worst, _) in found.items():
        cells = f"{median:.2f} | {worst:.2f} | {median - direct:.2f} | {median / direct:.1f}"
        print(f"| {name} | {cells} |")
    print(f"\nThe client used at most {max(share for *_, share in found.values()):.0%} of a core.")
    if missed := [name for name, (median, *_) in found.items() if median - direct > GOAL_MS]:
        raise SystemExit(f"Over {GOAL_MS:g} ms were added: {', '.join(missed)}")


if __name__ == "__main__":
    main()
