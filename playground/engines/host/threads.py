"""Slow work in a thread of its own, for a generator that must stay able to report and to close."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from contextvars import Context
from typing import TypeVar

from playground.engines.host.watch import Watch
from playground.model.browser import IN_BROWSER

Result = TypeVar("Result")

# A generator can only be closed where it yields, so this is also how soon the work stops.
SECONDS_BETWEEN_REPORTS = 0.25


def start(work: Callable[[], Result], watch: Watch) -> Future[Result]:
    future: Future[Result] = Future()

    def run() -> None:
        watch.watch_this_thread()
        try:
            future.set_result(work())
        except Exception as error:  # noqa: BLE001 - it is raised again in the caller's thread
            future.set_exception(error)

    if IN_BROWSER:  # There is no thread to start, and no engine to wait for.
        Context().run(run)
    else:
        # An executor's threads would hold up the exit after Ctrl-C until their engines had loaded.
        threading.Thread(target=run, daemon=True).start()
    return future


def waiting_for(work: Callable[[], Result]) -> Generator[None, None, Result]:
    """Yields now and then until the work is done. Closing it stops the work."""
    yield
    future = start(work, watch := Watch())
    try:
        while not wait([future], SECONDS_BETWEEN_REPORTS).done:
            yield
    finally:
        watch.stop()
    return future.result()
