"""Keeps workers alive between runs, and lends each to one run at a time."""

import atexit
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from playground.engines.host.process import Launch, Worker
from playground.model.engine import Inventory

# For each engine. With two, a run that hangs does not hold up the others. Each takes about 200 MB.
MAX_WORKERS = 2
# For all engines together, since a bisection may run dozens of releases.
MAX_IDLE_WORKERS = 8


class Pool:
    def __init__(self) -> None:
        # Whether a worker, once started, gives way to this process when cores are short.
        self.gives_way = False
        self._changed = threading.Condition()
        self._idle: list[Worker] = []
        self._busy: list[Worker] = []
        self._inventories: dict[Launch, Inventory] = {}

    def inventory(self, launch: Launch) -> Inventory:
        """What the engine has. Only the first call for a launch needs a worker."""
        if launch not in self._inventories:
            with self.borrow(launch):
                pass
        return self._inventories[launch]

    @contextmanager
    def borrow(self, launch: Launch) -> Iterator[Worker]:
        """A worker that is ready. It is killed if the borrower raises, as it may be mid-run."""
        worker, is_new = self._take(launch)
        try:
            if is_new:
                self._inventories[launch] = worker.wait_until_ready()
                if self.gives_way:
                    worker.lower_priority()
            yield worker
        except BaseException:
            worker.kill()
            raise
        finally:
            with self._changed:
                self._busy.remove(worker)
                self._idle.append(worker)
                if len(self._idle) > MAX_IDLE_WORKERS:
                    self._idle.pop(0).kill()
                self._changed.notify_all()

    def workers(self) -> list[Worker]:
        with self._changed:
            return [worker for worker in (*self._idle, *self._busy) if worker.alive]

    def end(self, engine: str) -> None:
        for worker in self.workers():
            if worker.launch.engine == engine:
                worker.kill()

    def shutdown(self) -> None:
        """End every worker. A later run starts a new one."""
        for worker in self.workers():
            worker.kill()

    def _take(self, launch: Launch) -> tuple[Worker, bool]:
        with self._changed:
            self._changed.wait_for(lambda: self._has_room(launch.engine))
            self._retire_stale(launch)
            idle = next((worker for worker in self._idle if worker.launch == launch), None)
            if idle:
                self._idle.remove(idle)
            self._busy.append(idle or Worker(launch))
            return self._busy[-1], idle is None

    def _has_room(self, engine: str) -> bool:
        return sum(worker.launch.engine == engine for worker in self._busy) < MAX_WORKERS

    def _retire_stale(self, launch: Launch) -> None:
        for worker in list(self._idle):
            outdated = worker.launch.engine == launch.engine and worker.launch != launch
            if outdated or not worker.alive:
                worker.kill()
                self._idle.remove(worker)


POOL = Pool()
atexit.register(POOL.shutdown)
