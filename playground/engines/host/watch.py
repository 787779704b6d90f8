"""Lets one thread follow, and stop, the runs that another makes on workers."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

# A worker takes seconds to replace, so a run that is stopped has this long to end by itself.
_GRACE_SECONDS = 0.5


class StoppedError(Exception):
    """Nobody wants this run's result any more."""


class Killable(Protocol):
    def kill(self) -> None: ...


class Watch:
    def __init__(self) -> None:
        # The share of its steps that the run has taken. `None` until the worker has begun it.
        self.done: float | None = None
        self._stopped = False
        self._worker: Killable | None = None
        self._lock = threading.Lock()

    def watch_this_thread(self) -> None:
        _current.set(self)

    def stop(self) -> None:
        """Returns at once. A worker that is still loading its engine is left for the next run."""
        with self._lock:
            self._stopped = True
            if self._worker:
                timer = threading.Timer(_GRACE_SECONDS, self._kill)
                timer.daemon = True
                timer.start()

    def check(self) -> None:
        if self._stopped:
            raise StoppedError

    @contextmanager
    def running_on(self, worker: Killable) -> Iterator[bool]:
        """Gives whether the run is still wanted. Stopping it meanwhile kills `worker`."""
        with self._lock:
            self._worker = worker
            is_wanted = not self._stopped
        try:
            yield is_wanted
        finally:
            with self._lock:
                self._worker = None

    def _kill(self) -> None:
        with self._lock:
            if self._worker:
                self._worker.kill()


_current: ContextVar[Watch | None] = ContextVar("watch", default=None)


def current_watch() -> Watch:
    """This thread's watch, or else one that nobody looks at."""
    return _current.get() or Watch()
