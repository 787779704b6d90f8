"""Run `app.py` as a user would, on a free loopback port."""

import json
import os
import socket
import subprocess
import sys
import time
from collections import namedtuple
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

APP = Path(__file__).resolve().parents[2] / "app.py"

Process = namedtuple("Process", "pid parent state megabytes")
_DIRECT = build_opener(ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running_app(*arguments, **variables):
    with running_process(*arguments, **variables) as (_, url):
        yield url


@contextmanager
def running_process(folder, command=(sys.executable, "-u", APP), **variables):
    port = free_port()
    environment = {
        **os.environ,
        "GRADIO_SERVER_NAME": "127.0.0.1",
        "GRADIO_SERVER_PORT": str(port),
        "GRADIO_TEMP_DIR": str(folder / "gradio"),
        "HF_HUB_OFFLINE": "1",
        **variables,
    }
    log = folder / "stderr.txt"
    with (
        log.open("w") as stderr,
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
        ) as process,
    ):
        try:
            assert any(f":{port}" in line for line in process.stdout), log.read_text()
            yield process, f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def fetch(address, fields=None):
    return send(address, None if fields is None else json.dumps(fields).encode())


def send(address, body):
    return _DIRECT.open(Request(address, body, {"Content-Type": "application/json"}), timeout=300)


def post(url, route, fields):
    """Send what the page would, and give the open response. Closing it is closing the tab."""
    return fetch(f"{url}/chunkscope/{route}", fields)


def processes():
    """Those that are alive, with their resident memory."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat=,rss="], text=True)
    rows = map(str.split, listing.splitlines())
    return [
        Process(int(pid), int(parent), state[0], int(kilobytes) / 1000)
        for pid, parent, state, kilobytes in rows
        if state[0] != "Z"
    ]


def descendants(pid):
    """A large request's worker has workers of its own."""
    everyone, found, parents = processes(), [], {pid}
    while children := [each for each in everyone if each.parent in parents]:
        found += children
        parents = {each.pid for each in children}
    return found


def wait_until(holds, seconds=120):
    """Only a failing test waits so long."""
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
