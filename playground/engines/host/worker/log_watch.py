"""What an engine logs in one step, and the exceptions that it swallows."""

import logging
from collections.abc import Callable, Collection
from types import FrameType
from typing import Any

from .engine_code import EngineCode
from .printed import MAX_MESSAGE, Printed
from .protocol import Log
from .sketches import clip

MAX_LOGS = 8
# These steer iteration and imports, and say nothing about the text.
ROUTINE = (StopIteration, StopAsyncIteration, GeneratorExit, ImportError)
_PROBES = ("__getattr__", "__getattribute__")


class LogWatch(logging.Handler):
    """The log handler and the trace function of one step."""

    def __init__(self, code: EngineCode, watched: Collection[str]) -> None:
        super().__init__()
        self.locals: dict[str, dict[str, object]] = {}
        self._code = code
        self._watched = watched
        # Each line, with the exception that it reports. Holding that keeps its id from reuse.
        self._lines: list[tuple[BaseException | None, Log]] = []
        self._raised: set[int] = set()
        self.printed = Printed(code)

    def emit(self, record: logging.LogRecord) -> None:
        try:
            message = record.getMessage()
        except (TypeError, ValueError):
            message = str(record.msg)
        self._add(None, record.levelname.lower(), message, record.pathname, record.lineno)

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not self._code.holds(frame.f_code.co_filename):
            return None
        frame.f_trace_lines = False
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception":
            self._on_exception(frame, argument[1])
        elif event == "return" and frame.f_code.co_name in self._watched:
            self.locals[frame.f_code.co_name] = dict(frame.f_locals)
        return self._on_event

    def _on_exception(self, frame: FrameType, error: BaseException) -> None:
        """Note an exception once, at the engine's innermost line that it passed through."""
        if isinstance(error, ROUTINE) or id(error) in self._raised or _is_probing(frame):
            return
        self._raised.add(id(error))
        message = f"{type(error).__name__}: {error}".removesuffix(": ")
        self._add(error, "exception", message, frame.f_code.co_filename, frame.f_lineno)

    def _add(
        self, error: BaseException | None, level: str, message: str, file: str, line: int
    ) -> None:
        message = clip(self._code.scrub(message), MAX_MESSAGE)
        entry: Log = {
            "level": level,
            "message": message,
            "file": self._code.name(file),
            "line": line,
        }
        self._lines.append((error, entry))

    def lines(self, escaped: object) -> list[Log]:
        """Each line once, leaving out the exception that ended the step: it was not swallowed."""
        kept = (entry for error, entry in self._lines if error is None or error is not escaped)
        lines = list({tuple(entry.values()): entry for entry in kept}.values())
        if len(lines) > MAX_LOGS:
            lines[MAX_LOGS:] = [{**lines[MAX_LOGS], "message": f"… {len(lines) - MAX_LOGS} more"}]
        return lines + self.printed.lines()


def _is_probing(frame: FrameType) -> bool:
    """Whether the frame is looking for an attribute, or runs as part of an import."""
    caller: FrameType | None = frame
    while caller:
        code = caller.f_code
        if code.co_name in _PROBES or code.co_filename.startswith("<frozen importlib"):
            return True
        caller = caller.f_back
    return False


def divert_log(package: str, handler: logging.Handler) -> Callable[[], None]:
    """Take the package's log at every level, and other logs, such as a plugin's, as they are."""
    own, root = logging.getLogger(package), logging.getLogger()
    saved = own.handlers, own.propagate, own.level, root.handlers
    own.handlers, own.propagate, root.handlers = [handler], False, [handler]
    own.setLevel(logging.DEBUG)

    def restore() -> None:
        own.handlers, own.propagate, level, root.handlers = saved
        own.setLevel(level)

    return restore
