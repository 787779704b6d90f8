"""Times a stream inside the worker, with nothing watched and no reply written meanwhile."""

import time
from collections.abc import Callable

from .protocol import Driver, Job


def maybe_seconds(make_driver: Callable[[Job], Driver], job: Job, repeats: int) -> float | None:
    """The CPU time of the quickest run, without its set-up. `None` if the engine raises."""
    times = []
    try:
        for _ in range(repeats):
            driver, start = make_driver(job), time.process_time()
            for chunk in job["chunks"]:
                driver.feed(chunk)
            driver.finish()
            times.append(time.process_time() - start)
    except Exception:  # noqa: BLE001 - whatever the engine raises, it has no time
        return None
    return min(times)
