"""Reads a source in the background, so that a stalled one can still be stopped."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from queue import SimpleQueue

from playground.inputs.forms.events import ServerEvent
from playground.model.browser import IN_BROWSER

SECONDS_BETWEEN_ANSWERS = 0.1


class Pump:
    """On a thread of its own, or in a browser on the event loop, which runs between answers."""

    def __init__(self, events: AsyncIterator[ServerEvent]) -> None:
        self._queue: SimpleQueue[ServerEvent | Exception | None] = SimpleQueue()
        runner = None if IN_BROWSER else asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = runner.get_loop() if runner else asyncio.get_event_loop()
        self._task = self._loop.create_task(self._read(events))
        if runner:
            threading.Thread(target=self._run, args=(runner,), daemon=True).start()

    def batches(self) -> Iterator[list[ServerEvent]]:
        """What has arrived, at each tick. A failure is raised after the events before it."""
        while True:
            if not IN_BROWSER:
                time.sleep(SECONDS_BETWEEN_ANSWERS)
            items = [self._queue.get() for _ in range(self._queue.qsize())]
            yield [item for item in items if isinstance(item, ServerEvent)]
            if items and isinstance(items[-1], Exception):
                raise items[-1]
            if items and items[-1] is None:
                return

    def stop(self) -> None:
        with suppress(RuntimeError):  # The loop has closed, because the source is over.
            self._loop.call_soon_threadsafe(self._task.cancel)

    def _run(self, runner: asyncio.Runner) -> None:
        with runner, suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._task)

    async def _read(self, events: AsyncIterator[ServerEvent]) -> None:
        try:
            async for event in events:
                self._queue.put(event)
        except Exception as error:  # noqa: BLE001 (`batches` raises it on the reading side)
            self._queue.put(error)
        else:
            self._queue.put(None)
