"""An upstream that a test scripts byte by byte, and the proxy in front of it."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue

import h11

from playground.proxy.relay import Relay
from playground.proxy.upstream import Upstream
from playground.service.hosting import Names
from tests.browser.server import free_port

# Only a failing test waits so long.
PATIENCE = 120
ROOT = Path(__file__).parents[3]
CHAT = "/v1/chat/completions"
SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
TOOLS = [{"type": "function", "function": {"name": "tide", "parameters": SCHEMA}}]
REQUEST = {"model": "heron", "messages": [{"role": "user", "content": "When?"}], "tools": TOOLS}
STREAM_HEAD = (
    b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
)
LAST_CHUNK = b"0\r\n\r\n"
DONE = b"data: [DONE]\n\n"


def event(delta, finish_reason=None, **more):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason, **more}
    return b"data: %b\n\n" % compact({"id": "c1", "choices": [choice]})


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def call_events(arguments='{"port": "Brest"}'):
    named = {"index": 0, "id": "call_1", "type": "function", "function": {"name": "tide"}}
    halves = arguments[:9], arguments[9:]
    return [
        event({"role": "assistant", "tool_calls": [named]}),
        *(event({"tool_calls": [{"index": 0, "function": {"arguments": h}}]}) for h in halves),
        event({}, "tool_calls"),
        DONE,
    ]


def chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)


def streamed(events):
    return STREAM_HEAD + b"".join(map(chunk, events)) + LAST_CHUNK


def whole(body, status=200, *headers):
    lines = [f"HTTP/1.1 {status} Said", "Content-Type: application/json", *headers]
    return "\r\n".join([*lines, f"Content-Length: {len(body)}", "", ""]).encode() + body


def request(path=CHAT, body=REQUEST, *headers, method="POST", host="127.0.0.1"):
    data = body if isinstance(body, bytes) else compact(body)
    lines = [f"{method} {path} HTTP/1.1", f"Host: {host}", *headers, f"Content-Length: {len(data)}"]
    return "\r\n".join([*lines, "", ""]).encode() + data


class Wire:
    """One end of a connection."""

    def __init__(self, own):
        self.socket = own
        own.settimeout(PATIENCE)
        self.send, self.close = own.sendall, own.close

    def read(self, size):
        """Fewer bytes only if the other end closes."""
        data = bytearray()
        with suppress(ConnectionResetError):
            while len(data) < size and (piece := self.socket.recv(min(size - len(data), 2**20))):
                data += piece
        return bytes(data)

    def expect(self, data):
        assert self.read(len(data)) == data

    def is_closed(self):
        return self.read(1) == b""

    def request(self):
        """The head and the body of the next one."""
        return self._message(h11.Connection(h11.SERVER))

    def reply(self):
        http = h11.Connection(h11.CLIENT)
        http.send(h11.Request(method="POST", target="/", headers=[("Host", "x")]))
        return self._message(http)

    def _message(self, http):
        head, body = None, bytearray()
        while not isinstance(found := http.next_event(), h11.EndOfMessage):
            if found is h11.NEED_DATA:
                http.receive_data(self.socket.recv(2**20))
            elif isinstance(found, h11.Data):
                body += found.data
            else:
                assert not isinstance(found, h11.ConnectionClosed)
                head = found
        return head, bytes(body)


class Ends:
    """A test plays both the client and the upstream."""

    def __init__(self):
        self.listener = socket.create_server(("127.0.0.1", 0), backlog=512)
        self.listener.settimeout(PATIENCE)
        self.host = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.url = f"http://{self.host}"
        self.port = None
        self._wires = []

    def client(self):
        return self._kept(socket.create_connection(("127.0.0.1", self.port)))

    def server(self):
        return self._kept(self.listener.accept()[0])

    def begin(self, sent=None):
        """The two ends, once the upstream has the request."""
        client = self.client()
        client.send(sent or request())
        server = self.server()
        self.head, self.body = server.request()
        return client, server

    def exchange(self, reply, sent=None):
        client, server = self.begin(sent)
        sender = threading.Thread(target=server.send, args=(reply,))
        sender.start()
        answer = client.reply()
        sender.join()
        return answer

    def was_reached(self):
        self.listener.setblocking(False)
        try:
            self.listener.accept()[0].close()
        except BlockingIOError:
            return False
        return True

    def close(self):
        for each in (self.listener, *self._wires):
            each.close()

    def _kept(self, own):
        self._wires.append(Wire(own))
        return self._wires[-1]


@contextmanager
def relaying(ends, url=None, tokens=False):
    """The relay alone, on a thread. Gives a function that waits for the next capture."""
    captures, loop = SimpleQueue(), asyncio.new_event_loop()
    relay = Relay(Upstream(url or ends.url), Names(), captures.put, tokens=tokens)
    server = loop.run_until_complete(loop.create_server(relay.new_client, "127.0.0.1", 0))
    ends.port = server.sockets[0].getsockname()[1]
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield lambda: captures.get(timeout=PATIENCE)
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        loop.run_until_complete(relay.stop())
        loop.run_until_complete(asyncio.sleep(0))
        loop.close()


@contextmanager
def running_proxy(upstream, *options, cwd=None, **variables):
    """The command. Its `port` is set, and it has said that it is ready."""
    port = free_port()
    command = [sys.executable, "-m", "playground", "proxy", "--upstream", upstream, "--port", port]
    with subprocess.Popen(
        [*map(str, [*command, *options])],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            process.port, process.greeting = port, process.stderr.readline()
            assert f"http://127.0.0.1:{port}" in process.greeting, process.greeting
            yield process
        finally:
            process.terminate()
