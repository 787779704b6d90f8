"""Standard input that may still be arriving, as from `curl -N`."""

import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, Queue

from playground.inputs.files import HEAD_BYTES, check_file_size, decode
from playground.inputs.forms.events import EventReader, ServerEvent
from playground.inputs.forms.objects import objects_in
from playground.model import limits

# Input that ends within this time of its first bytes is a file, not a stream.
_SECONDS_TO_END = 0.25
_STREAM_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:data|event|[{:])")
_NAME = "Standard input"
_BLOCKS_AHEAD = 64


class Pipe:
    def __init__(self) -> None:
        # Bounded, so that reading stops when the input has been refused.
        self._queue: Queue[bytes] = Queue(maxsize=_BLOCKS_AHEAD)
        self._data = bytearray()
        self._ended = False
        threading.Thread(target=self._pump, args=(sys.stdin.fileno(),), daemon=True).start()

    def events(self) -> Iterator[list[ServerEvent]]:
        """A server's events, a batch for each read. None, if the input is over at once."""
        self._take()
        deadline = time.monotonic() + _SECONDS_TO_END
        with suppress(Empty):
            while not self._ended:
                self._take(max(deadline - time.monotonic(), 0))
        reader, read_to = EventReader(), 0
        while not self._ended:
            head = self._data[:HEAD_BYTES].decode(errors="replace")
            if limits.begins_as_trace(head) or not _STREAM_START.match(self._data):
                return
            line_end = self._data.rfind(b"\n", read_to) + 1 or read_to
            lines = self._data[read_to:line_end].decode(errors="replace")
            found = (reader.maybe_event(data) for _, data in objects_in(lines) if data)
            yield [event for event in found if event]
            read_to = line_end
            self._take()

    def text(self) -> str:
        """All of the input, once it has ended."""
        while not self._ended:
            self._take()
        return decode(self._data, _NAME)

    def _take(self, seconds: float | None = None) -> None:
        block = self._queue.get(timeout=seconds)
        self._data += block
        self._ended = not block
        check_file_size(self._data, _NAME)

    def _pump(self, descriptor: int) -> None:
        with suppress(OSError):
            while block := os.read(descriptor, 65536):
                self._queue.put(block)
        self._queue.put(b"")
