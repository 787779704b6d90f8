"""Keeps servers warm between runs, and lends each to one run at a time."""

import atexit
import threading
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playground.engines.servers.server import Prepare, Server

# For each program. With two, a run that hangs does not hold up the others.
MAX_BUSY = 2
# For all programs together, since a bisection may run dozens of releases.
MAX_IDLE = 4


class Pool:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._room: dict[Path, threading.Semaphore] = defaultdict(
            lambda: threading.Semaphore(MAX_BUSY)
        )
        self._idle: dict[Server, Hashable] = {}
        self._busy: set[Server] = set()

    @contextmanager
    def borrow(self, binary: Path, prepare: Prepare, title: str, *, warm: bool) -> Iterator[Server]:
        """A server that is ready. A `warm` one is kept for any later run of the same build."""
        build = (binary, binary.stat().st_mtime_ns)
        with self._lock:
            room = self._room[binary]
        with room:
            kept = self._maybe_idle(build) if warm else None
            server, is_reusable = kept or Server(binary, prepare), False
            self._busy.add(server)
            try:
                if not kept:
                    server.wait_until_ready(title)
                yield server
                is_reusable = warm and server.alive
            finally:
                self._busy.remove(server)
                if is_reusable:
                    self._keep(server, build)
                else:
                    server.kill()

    def servers(self) -> list[Server]:
        with self._lock:
            return [server for server in (*self._idle, *self._busy) if server.alive]

    def shutdown(self) -> None:
        """End every server. A later run starts a new one."""
        for server in self.servers():
            server.kill()

    def _maybe_idle(self, build: Hashable) -> Server | None:
        with self._lock:
            self._idle = {server: its for server, its in self._idle.items() if server.alive}
            found = next((server for server, its in self._idle.items() if its == build), None)
            if found:
                del self._idle[found]
            return found

    def _keep(self, server: Server, build: Hashable) -> None:
        server.take_log()  # It may quote the user's text.
        with self._lock:
            self._idle[server] = build
            if len(self._idle) > MAX_IDLE:
                oldest = next(iter(self._idle))
                del self._idle[oldest]
                oldest.kill()


POOL = Pool()
atexit.register(POOL.shutdown)
