"""Fetching a release's Python files, from an index of the test's own that pip is pointed at."""

import io
import os
import random
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from playground.engines import registry
from playground.engines.host import wheels

pytestmark = pytest.mark.slow

VERSIONS = ["0.7.3", "0.10.0", "0.9.0.1", "0.8.5.post1"]
NAMES = [f"vllm-{version}-cp38-abi3-manylinux1_x86_64.whl" for version in VERSIONS]


def make_wheel():
    noise, data = random.Random(0).randbytes(8_000_000), io.BytesIO()
    with zipfile.ZipFile(data, "w") as wheel:
        wheel.writestr("vllm/__init__.py", "FIRST = 1")
        wheel.writestr("vllm/_C.abi3.so", noise)
        wheel.writestr("vllm/parser.py", "SECOND = 2")
        wheel.writestr("vllm/server-rs", noise)
        about = "vllm-0.10.0.dist-info"
        wheel.writestr(f"{about}/METADATA", "Metadata-Version: 2.1\nName: vllm\nVersion: 0.10.0\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\n")
    return data.getvalue()


class Index(BaseHTTPRequestHandler):
    def do_GET(self):
        body, headers = self.server.wheel, {"Accept-Ranges": "bytes"} if self.server.ranges else {}
        status, asked = 200, self.headers["Range"]
        if not self.path.endswith(".whl"):
            body = "".join(f'<a href="/{name}">{name}</a>' for name in NAMES).encode()
            headers = {"Content-Type": "text/html"}
        elif asked and self.server.ranges:
            start, end = map(int, asked.removeprefix("bytes=").split("-"))
            status, body = 206, body[start : end + 1]
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.server.sent += len(body)
            self.wfile.write(body)

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def index(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Index) as server:
        server.wheel, server.ranges, server.sent = make_wheel(), True, 0
        server.handle_error = lambda *_: None  # A client hangs up on a whole wheel.
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/simple")
        yield server
        server.shutdown()


def test_releases_are_listed_oldest_first_from_the_oldest_that_runs(index):
    assert registry.get("vllm").releases() == ["0.8.5.post1", "0.9.0.1", "0.10.0"]


@pytest.mark.parametrize("ranges", [True, False])
def test_only_the_python_files_are_kept(index, tmp_path, ranges):
    index.ranges = ranges
    said = list(wheels.unpack("vllm==0.10.0", tmp_path))
    assert {path.name: path.read_text() for path in (tmp_path / "vllm").iterdir()} == {
        "__init__.py": "FIRST = 1",
        "parser.py": "SECOND = 2",
    }
    assert sorted(path.name for path in tmp_path.iterdir()) == ["vllm", "vllm-0.10.0.dist-info"]
    assert (index.sent < len(index.wheel) / 3, not said) == (ranges, ranges)
