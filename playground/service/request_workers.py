"""Hands large requests to worker processes, and their answers back in pieces.

Threads share the interpreter's lock, so a large request on one would slow every other client.
There are two lanes, each with the pool's usual number of workers. A request starts in the quick
one, and moves on if it turns out to wait for an engine or a hunt.
"""

import atexit
import json
import math
import os
import pickle
import threading
import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from playground.engines.host import config, environments
from playground.engines.host.pool import MAX_WORKERS, Pool
from playground.engines.host.process import Launch, Worker, WorkerDiedError
from playground.model import limits
from playground.model.errors import EngineError, InputError
from playground.service import request_worker as protocol
from playground.service.own_worker import own_launch
from playground.service.request_worker import Order, Task

QUICK, WAITING = (own_launch(lane, protocol.__name__) for lane in ("quick", "waiting"))

_TICK_SECONDS = 0.1
# Work that stops by itself within this time of its client's leaving keeps its worker warm.
_GRACE_SECONDS = 1.0
# Python seldom gives memory back, so a worker that has read more than this is replaced.
_MAX_BODY_TO_OUTLIVE = 4 * limits.MAX_TEXT_BYTES


def is_large(body: Sequence[bytes]) -> bool:
    return sum(map(len, body)) > limits.MAX_SMALL_BODY_BYTES


class RequestWorkers:
    def __init__(self) -> None:
        self.pool = Pool()
        atexit.register(self.pool.shutdown)

    def warm_up(self, count: int = MAX_WORKERS) -> None:
        """Start the quick lane's workers in the background."""
        for _ in range(count):
            threading.Thread(target=self._have_one_ready, daemon=True).start()

    def pieces(self, task: Task, body: Sequence[bytes]) -> Generator[bytes, None, None]:
        """The answer's lines in pieces, with an empty piece whenever nothing comes for a moment.

        Closing this ends the work. A refusal, whatever its kind, is raised as an `InputError`.
        """
        job = _Job(task, body)
        threading.Thread(target=self._run, args=(job,), daemon=True).start()
        try:
            while (piece := job.next_piece()) is not None:
                yield piece
        finally:
            job.leave()

    def _run(self, job: "_Job") -> None:
        """Takes the answer as fast as it comes, so that a slow client does not hold a worker."""
        try:
            for lane in (QUICK, WAITING):
                with self.pool.borrow(lane) as worker:
                    if job.run_on(worker, lane):
                        break
        except (EngineError, WorkerDiedError) as error:
            subject = "The process for this request " * isinstance(error, WorkerDiedError)
            job.refuse(f"{subject}{error}")
        finally:
            job.end()
        self._have_one_ready()

    def _have_one_ready(self) -> None:
        # If it cannot start, the next request says why. At exit, no process can be started.
        with suppress(EngineError, RuntimeError), self.pool.borrow(QUICK):
            pass


class _Job:
    def __init__(self, task: Task, body: Sequence[bytes]) -> None:
        self._task = task
        self._body = body
        self._pieces: SimpleQueue[bytes | InputError | None] = SimpleQueue()
        self._left_at = math.inf

    def next_piece(self) -> bytes | None:
        try:
            piece = self._pieces.get(timeout=_TICK_SECONDS)
        except Empty:
            return b""
        if isinstance(piece, InputError):
            raise piece
        return piece

    def leave(self) -> None:
        self._left_at = time.monotonic()

    def refuse(self, sentence: str) -> None:
        self._pieces.put(InputError(sentence))

    def end(self) -> None:
        self._pieces.put(None)

    def run_on(self, worker: Worker, lane: Launch) -> bool:
        """Whether the job is over, as it is unless it belongs in the other lane."""
        if self._left_at < math.inf:
            return True
        size = sum(map(len, self._body))
        state = dict(os.environ), config.choices(), set(environments.pending)
        worker.write([pickle.dumps(Order(self._task, size, lane is WAITING, *state)), *self._body])
        ending = self._relay(worker)
        if ending is None or size > _MAX_BODY_TO_OUTLIVE:
            worker.kill()
        return ending != protocol.WOULD_WAIT

    def _relay(self, worker: Worker) -> bytes | None:
        """The mark with which the worker ended, or `None` if it is still busy for nobody."""
        while time.monotonic() < self._left_at + _GRACE_SECONDS:
            if (line := worker.maybe_line(_TICK_SECONDS)) is None:
                continue
            mark = line[:1]
            if mark == protocol.PIECE:
                self._pieces.put(line[1:-1])
            elif mark == protocol.LAST_PIECE:
                self._pieces.put(line[1:])
                worker.write([protocol.GO_ON if self._left_at == math.inf else protocol.STOP])
            else:
                if mark == protocol.REFUSED:
                    self.refuse(json.loads(line[1:]))
                return mark
        return None
