"""The page that lists the replies, in a process of its own. The proxy does not depend on it."""

import json
import os
import pickle
import threading
from collections.abc import Callable, Sequence

from playground.engines.host import config
from playground.engines.host.process import Worker, WorkerDiedError
from playground.proxy.backlog import Backlog
from playground.proxy.rows import Row
from playground.service.own_worker import own_launch

# For the replies that come while the page is starting.
_MAX_WAITING_BYTES = 50_000_000
_SECONDS_BETWEEN_LOOKS = 3600


class Page:
    def __init__(
        self, port: int | None, allowed_hosts: Sequence[str], tell: Callable[[str], None]
    ) -> None:
        self._tell = tell
        self._is_closed = False
        offline = os.environ.get("HF_HUB_OFFLINE", "")
        self._worker = Worker(own_launch("page", "playground.ui.proxy_page", offline))
        self._backlog = Backlog(self._worker.write, _MAX_WAITING_BYTES)
        self._backlog.offer([pickle.dumps((port, list(allowed_hosts), config.choices()))])
        threading.Thread(target=self._watch, daemon=True).start()

    def add(self, row: Row, opening: bytes) -> None:
        """As two lines. With no room for the second, the reply is listed but cannot be opened."""
        line = json.dumps(row).encode()
        if not self._backlog.offer([line, b"\n", opening, b"\n"], len(line) + len(opening)):
            self._backlog.offer([line, b"\n\n"], len(line))

    def close(self) -> None:
        self._is_closed = True
        self._worker.kill()

    def _watch(self) -> None:
        try:
            while True:
                if line := self._worker.maybe_line(_SECONDS_BETWEEN_LOOKS):
                    self._tell(f"The replies are listed at {line.decode().strip()}")
        except WorkerDiedError as death:
            if not self._is_closed:
                self._tell(f"The proxy goes on without its page, which {death}")
