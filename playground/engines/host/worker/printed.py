"""What an engine or its plugin prints in one step."""

import io
import sys
from collections.abc import Callable
from functools import partial

from .engine_code import EngineCode
from .protocol import Log
from .sketches import clip

MAX_MESSAGE = 300
MAX_PRINTED = 20


class Printed:
    """Between `start` and `stop`, each printed line becomes a log line of `stdout` or `stderr`."""

    def __init__(self, code: EngineCode) -> None:
        self._code = code
        self._lines: list[Log] = []
        self._count = 0
        # For each stream, its line that has no end yet.
        self._open: dict[str, Log] = {}

    def start(self) -> None:
        self._streams = sys.stdout, sys.stderr
        sys.stdout = _Stream(partial(self._write, "stdout"))
        sys.stderr = _Stream(partial(self._write, "stderr"))

    def stop(self) -> None:
        sys.stdout, sys.stderr = self._streams

    def lines(self) -> list[Log]:
        lines: list[Log] = [
            {**line, "message": clip(self._code.scrub(line["message"]), MAX_MESSAGE)}
            for line in self._lines
        ]
        if self._count > MAX_PRINTED:
            lines.append({**lines[-1], "message": f"… {self._count - MAX_PRINTED} more"})
        return lines

    def _write(self, stream: str, text: str) -> None:
        *ended, rest = text.split("\n")
        for piece in ended:
            self._line_of(stream)["message"] += piece
            del self._open[stream]
        if rest:
            self._line_of(stream)["message"] += rest

    def _line_of(self, stream: str) -> Log:
        if stream not in self._open:
            frame = sys._getframe()
            while frame.f_back and not self._code.holds(frame.f_code.co_filename):
                frame = frame.f_back
            file, line = self._code.name(frame.f_code.co_filename), frame.f_lineno
            self._open[stream] = {"level": stream, "message": "", "file": file, "line": line}
            self._count += 1
            if self._count <= MAX_PRINTED:
                self._lines.append(self._open[stream])
        return self._open[stream]


class _Stream(io.TextIOWrapper):
    """A whole text stream, since a plugin may ask it for its `buffer` or its `encoding`."""

    def __init__(self, take: Callable[[str], None]) -> None:
        super().__init__(io.BytesIO(), encoding="utf-8")
        self._take = take

    def write(self, text: str) -> int:
        self._take(text)
        return len(text)
