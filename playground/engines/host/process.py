"""One worker process, and the lines that go to and from it."""

import contextlib
import json
import os
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from playground.engines.host.checkouts import Checkout
from playground.model.engine import Inventory
from playground.model.errors import EngineError

# A first start compiles the engine's modules, which takes most of a minute on a busy machine.
START_SECONDS = 180.0

# Leaves a worker about a tenth of a core that the server also wants.
_NICENESS = 10

# All that a pipe holds. Each read waits for the interpreter's lock, so fewer are quicker.
_PIPE_BYTES = 65_536

_ENVIRONMENT = {"HF_HUB_OFFLINE": "1", "TRANSFORMERS_VERBOSITY": "error", "OMP_NUM_THREADS": "1"}
# Some parsers rely on `assert`, and without bytecode every start is a first start.
_UNSET = ("PYTHONOPTIMIZE", "PYTHONDONTWRITEBYTECODE")
# Linux takes the end of the thread that started a worker for the end of its parent. A server's
# threads come and go, but this one lasts as long as the process.
_SPAWNER = ThreadPoolExecutor(max_workers=1)


class Launch(NamedTuple):
    """What a worker runs. A worker is only reused for an equal launch."""

    # The engine's key and its title.
    engine: str
    title: str
    python: Path
    arguments: tuple[str, ...]
    # The folder of a release or a checkout, which is imported in place of what `python` has.
    source: Path | None = None
    checkout: Checkout | None = None
    plugin: Path | None = None
    # Changes when the plugin is edited.
    revision: str = ""


class RefusedError(EngineError):
    """The engine's code would not load."""

    def __init__(self, message: str, version: str | None = None) -> None:
        super().__init__(message)
        self.version = version


class WorkerDiedError(Exception):
    """The message says how."""


class Worker:
    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()
        self._last_words: deque[bytes] = deque(maxlen=1)
        self._process = _SPAWNER.submit(_spawn, launch).result()
        self._stderr_reader = threading.Thread(target=self._read_stderr, daemon=True)
        self._stderr_reader.start()
        threading.Thread(target=self._read_replies, daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def wait_until_ready(self) -> Inventory:
        title = self.launch.title
        where = "" if self.launch.source else f" in {self.launch.python}"
        subject = f"{title} did not start{where}"
        if self.launch.plugin:
            subject = f"{title} did not start with the plugin {self.launch.plugin}"
        try:
            reply = self.receive(time.monotonic() + START_SECONDS)
        except TimeoutError:
            raise EngineError(f"{subject} within {START_SECONDS:g} s.") from None
        except WorkerDiedError as death:
            raise EngineError(f"{subject}: it {death}") from None
        if "refused" in reply:
            raise RefusedError(f"{subject}: {reply['refused']}", reply["version"])
        inventory: Inventory = reply["ready"]
        return inventory

    def send(self, request: Mapping[str, object]) -> None:
        self.write([json.dumps(request).encode() + b"\n"])

    def write(self, pieces: Iterable[bytes]) -> None:
        assert self._process.stdin
        # If the worker has died, `receive` says how.
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.writelines(pieces)
            self._process.stdin.flush()

    def receive(self, deadline: float) -> Mapping[str, Any]:
        """The next reply. Raises `TimeoutError` or `WorkerDiedError`."""
        line = self.maybe_line(max(deadline - time.monotonic(), 0))
        if line is None or time.monotonic() > deadline:
            raise TimeoutError
        reply: Mapping[str, Any] = json.loads(line)
        return reply

    def maybe_line(self, seconds: float) -> bytes | None:
        """The next line as it was written, if it comes in time. Raises `WorkerDiedError`."""
        try:
            line = self._replies.get(timeout=seconds)
        except Empty:
            return None
        if line is None:
            raise WorkerDiedError(self._cause_of_death())
        return line

    def lower_priority(self) -> None:
        with contextlib.suppress(AttributeError, OSError):  # Not on Windows, nor once it has died.
            own = os.getpriority(os.PRIO_PROCESS, 0)
            os.setpriority(os.PRIO_PROCESS, self.pid, own + _NICENESS)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def _cause_of_death(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=5)
        self.kill()
        self._stderr_reader.join(timeout=1)
        status = self._process.returncode
        how = f"exited with status {status}"
        if status < 0:
            how = f"was ended by signal {-status} ({signal.strsignal(-status)})"
        said = b"".join(self._last_words).decode(errors="replace").strip()[:300]
        return f"{how}. Its last line was: {said}" if said else f"{how}."

    def _read_replies(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    self._replies.put(line)
        self._replies.put(None)

    def _read_stderr(self) -> None:
        """Engines log their input, so no more than a line is kept, and only in memory."""
        assert self._process.stderr
        with self._process.stderr as lines:
            self._last_words.extend(line for line in lines if line.strip())


def _spawn(launch: Launch) -> "subprocess.Popen[bytes]":
    inherited = {name: value for name, value in os.environ.items() if name not in _UNSET}
    try:
        return subprocess.Popen(
            [launch.python, *launch.arguments],
            bufsize=_PIPE_BYTES,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=inherited | _ENVIRONMENT,
            # Ctrl-C is for the parent, which then ends its workers. Not a session of its own, since
            # Linux may share the cores between sessions whatever their priority.
            process_group=0,
        )
    except OSError as error:
        raise EngineError(f"Cannot run {launch.python}: {error.strerror}.") from error
