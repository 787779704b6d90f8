"""A forked copy of a warm worker, which loads a plugin so that the worker itself stays stock.

It shares the worker's memory and its standard output. The worker waits while it replies.
"""

import os
from collections.abc import Callable, Iterable, Iterator

from .lifeline import end_with_parent


class Twin:
    def __init__(self, serve: Callable[[Iterable[bytes]], None]) -> None:
        """`serve` runs in the copy. It replies once, and then to each line that it is given."""
        (lines_in, lines_out), (done_in, done_out) = os.pipe(), os.pipe()
        self._pid = os.fork()
        if not self._pid:
            try:
                os.close(lines_out)
                end_with_parent()
                serve(_lines(lines_in, done_out))
            finally:
                os._exit(0)
        os.close(lines_in)
        os.close(done_out)
        self._lines, self._done = os.fdopen(lines_out, "wb"), done_in
        os.read(self._done, 1)  # If the plugin will not load, the copy says so and ends.

    def ask(self, line: bytes) -> None:
        self._lines.write(line)
        self._lines.flush()
        if not os.read(self._done, 1):
            raise SystemExit("The copy that ran a plugin has died.")

    def end(self) -> None:
        self._lines.close()
        os.close(self._done)
        os.waitpid(self._pid, 0)


def _lines(source: int, done: int) -> Iterator[bytes]:
    os.write(done, b".")
    for line in os.fdopen(source, "rb"):
        yield line
        os.write(done, b".")
