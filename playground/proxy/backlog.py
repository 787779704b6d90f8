"""Work that is done in order on a thread of its own, and that nobody ever waits to hand in."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Backlog(Generic[Item]):
    def __init__(self, handle: Callable[[Item], object], room: int) -> None:
        """`room` is in the unit of the items' sizes."""
        self._handle, self._room = handle, room
        self._items: deque[tuple[Item, int]] = deque()
        self._changed = threading.Condition()
        threading.Thread(target=self._work, daemon=True).start()

    def offer(self, item: Item, size: int = 1) -> bool:
        """Whether there was room for it."""
        with self._changed:
            if size > self._room:
                return False
            self._room -= size
            self._items.append((item, size))
            self._changed.notify_all()
        return True

    def wait_until_empty(self, seconds: float | None = None) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._items, seconds)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._items)
            with suppress(Exception):  # One item's fault must not strand those behind it.
                self._handle(self._items[0][0])
            with self._changed:
                self._room += self._items.popleft()[1]
                self._changed.notify_all()
