"""A stretch of time in which visitors keep asking one server, for `load.py`."""

import random
import statistics
import threading
import time
from collections import defaultdict

from tests.browser.server import descendants, processes

# Without pauses the server would be saturated in every phase, which hides what heavy work costs.
PAUSE_SECONDS = (0.2, 0.8)
MAX_SLOWDOWN = 3


def megabytes(server):
    """The resident size of the server and all its workers."""
    itself = [each for each in processes() if each.pid == server]
    return sum(each.megabytes for each in itself + descendants(server))


class Phase:
    """Runs `visitors`, which are pairs of a kind and a request, for `seconds` and `until`."""

    def __init__(self, visitors, seconds, server, until=lambda: True):
        self.times, self.errors, self.memory = defaultdict(list), [], []
        self._over = threading.Event()
        threads = [
            threading.Thread(target=self._visit, args=(seed, *visitor))
            for seed, visitor in enumerate(visitors)
        ]
        for thread in threads:
            thread.start()
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline or not until():
            time.sleep(1)
            self.memory.append(megabytes(server))
        self._over.set()
        for thread in threads:
            thread.join()

    def percentile_ms(self, kind, percent):
        return 1000 * statistics.quantiles(self.times[kind], n=100, method="inclusive")[percent - 1]

    def _visit(self, seed, kind, request):
        pauses = random.Random(seed)
        while not self._over.wait(pauses.uniform(*PAUSE_SECONDS)):
            started = time.perf_counter()
            try:
                request()
            except Exception as error:  # noqa: BLE001 - any failure counts against the server
                self.errors.append(f"{kind}: {error!r:.200}")
            else:
                self.times[kind].append(time.perf_counter() - started)
