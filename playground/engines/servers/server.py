"""One server process of our own: on loopback, in a private home, and with its log in memory."""

import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import httpx2

from playground.engines.servers import keeper
from playground.model import limits
from playground.model.errors import UndrivableError

_START_SECONDS = 60.0
_POLL_SECONDS = 0.01
# A server may log a few lines for each step.
_MAX_LOG_LINES = 4 * limits.MAX_STEPS
_MAX_LINE_BYTES = 2000
# A server that gives up logs its cleaning up after the cause.
_LAST_LINES = 30
_SAYS_WHY = re.compile(r"error: |what\(\): |panic: |_ASSERT\(").search
# All that a server inherits: what a build of the user's own needs in order to load.
_INHERITED = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT")
_HOMES = ("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CACHE_HOME", "TMPDIR", "TMP", "TEMP")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")


class Command(NamedTuple):
    # What follows the program's path.
    arguments: Sequence[str]
    environment: Mapping[str, str]
    # A path that answers with success once the server is ready.
    health: str
    # How lines begin that mean that it, or a process of its own, is dying. It is then ended.
    fatal: tuple[str, ...] = ()
    # For a server that runs the user's template. 0 is no limit.
    memory_bytes: int = 0


# Given the server's home and port. It may write files into that home, which goes with the server.
Prepare = Callable[[Path, int], Command]


class Server:
    def __init__(self, binary: Path, prepare: Prepare) -> None:
        folder = tempfile.TemporaryDirectory(prefix="chunkscope-", ignore_cleanup_errors=True)
        self._folder, self.home, self.binary = folder, Path(folder.name), binary
        port = _free_port()
        self.url = f"http://127.0.0.1:{port}"
        command = prepare(self.home, port)
        self._health, self._fatal = command.health, command.fatal
        self._fatal_line: str | None = None
        environment = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **dict.fromkeys(_HOMES, str(self.home)),
            # It is its own proxy, so a request for the outside goes nowhere.
            **dict.fromkeys(_PROXIES, self.url),
            **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1,localhost"),
            **command.environment,
        }
        kept = [str(self.home), str(command.memory_bytes), str(binary), *command.arguments]
        self._keeper = subprocess.Popen(
            [sys.executable, "-IS", keeper.__file__, *kept],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            # What ends Chunkscope's group of processes must leave this one to clean up.
            process_group=0,
        )
        # Whoever runs it keeps the time, and kills it at the limit.
        self.client = httpx2.Client(base_url=self.url, timeout=None, trust_env=False, verify=False)
        self._log: deque[str] = deque(maxlen=_MAX_LOG_LINES)
        self._logged = threading.Condition()
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()

    @property
    def pid(self) -> int:
        """Its keeper's."""
        return self._keeper.pid

    @property
    def alive(self) -> bool:
        return self._keeper.poll() is None

    def wait_until_ready(self, title: str) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self.alive and time.monotonic() < deadline:
            with contextlib.suppress(httpx2.TransportError):
                if self.client.get(self._health, timeout=_START_SECONDS).is_success:
                    return
            time.sleep(_POLL_SECONDS)
        how = f"gave no answer in {_START_SECONDS:g} s." if self.alive else self.cause_of_death()
        raise UndrivableError(f"{title} did not start: {self.binary} {how}")

    def events(self, path: str, body: Mapping[str, object]) -> Iterator[dict[str, Any]]:
        """A reply's JSON objects as they arrive, whatever its status: one, lines, or SSE data."""
        with self.client.stream("POST", path, content=json.dumps(body)) as reply:
            rest = b""
            for piece in reply.iter_bytes():
                *lines, rest = (rest + piece).split(b"\n")
                yield from _objects(lines)
            yield from _objects([rest])

    def take_log(self, until: str | None = None, seconds: float = 1.0) -> list[str]:
        """The lines since the last call. `until` is in one that is due, and is waited for."""
        with self._logged:
            if until:
                self._logged.wait_for(
                    lambda: any(until in line for line in reversed(self._log)), seconds
                )
            lines = list(self._log)
            self._log.clear()
        return lines

    def kill(self) -> None:
        """The keeper ends the server, and all that it started, when its input closes."""
        assert self._keeper.stdin
        self._keeper.stdin.close()
        self._keeper.wait()
        self._folder.cleanup()

    def cause_of_death(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._keeper.wait(timeout=1)
        was_alive = self.alive
        self.kill()
        self._reader.join(timeout=1)
        if self._fatal_line:
            return f"crashed with: {self._fatal_line[:300]}"
        status = self._keeper.returncode
        how = f"exited with status {status}"
        if was_alive:
            how = "broke off its reply"
        elif (number := status - keeper.SIGNALLED) in signal.valid_signals():
            how = f"was ended by signal {number} ({signal.strsignal(number)})"
        lines = [line[:300] for line in self.take_log() if line][-_LAST_LINES:]
        if error := next(filter(_SAYS_WHY, lines), None):
            return f"{how}. It said: {error}"
        return f"{how}. Its last line was: {lines[-1]}" if lines else f"{how}."

    def _read_log(self) -> None:
        assert self._keeper.stdout
        assert self._keeper.stdin
        with self._keeper.stdout as lines:
            for line in lines:
                text = line[:_MAX_LINE_BYTES].decode(errors="replace").strip()
                if text.startswith(self._fatal) and not self._fatal_line:
                    self._fatal_line = text
                    self._keeper.stdin.close()
                with self._logged:
                    self._log.append(text)
                    self._logged.notify_all()


def _objects(lines: list[bytes]) -> Iterator[dict[str, Any]]:
    for line in lines:
        if (data := line.removeprefix(b"data:").strip()).startswith(b"{"):
            yield json.loads(data.decode(errors="replace"))


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
