"""Watches one step of an unmodified parser.

    observer = Observer({"tool": parser}, ["extract_tool_calls_streaming"])
    with observer:
        parser.feed(chunk)
    observer.changed, observer.logs, observer.locals

Whatever the size of the parser's state, what one step reports is bounded, so traces stay linear.
"""

import logging
import os
import re
import sys
import sysconfig
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from enum import Enum
from itertools import islice
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any

from .protocol import Log

# Each is about what a panel can show without scrolling.
MAX_VALUE = 120
MAX_MESSAGE = 300
MAX_CHANGES = 24
MAX_LOGS = 8
# Parsers append, so of a long container it is the last entries that are shown and searched.
MAX_ENTRIES = 6
# Enough for parser.tool_parser._engine._lexer.buffer, with room for one list on the way.
MAX_DEPTH = 6
# Tracing slows a parser several times over, and must not be what takes a run to its time limit.
MAX_TRACED_SECONDS = 2.0

# What a parser is given, as opposed to what it keeps.
_INPUTS = re.compile(r"tokenizer|vocab|^_*(tools|request|spec|logger)$|config$")
# These steer iteration and imports, and say nothing about the text.
_ROUTINE = (StopIteration, StopAsyncIteration, GeneratorExit, ImportError)
_PROBES = ("__getattr__", "__getattribute__")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_SEQUENCES = (list, tuple, deque)
_LIBRARY = sysconfig.get_path("stdlib")
_PACKAGES = sysconfig.get_path("purelib")


class Observer:
    """Entered once for each step. Leaving it, even by an exception, fills its attributes.

    `roots` are the objects whose attributes are compared, by the names that start their paths. The
    code watched is the package that their classes descend from, and any subclass, such as a
    plugin's. `watched` names the functions whose locals are read when they return.
    """

    def __init__(self, roots: Mapping[str, object], watched: Collection[str] = ()) -> None:
        self.changed: dict[str, str] = {}
        self.logs: list[Log] = []
        self.locals: dict[str, dict[str, object]] = {}
        self._roots = {name: root for name, root in roots.items() if root is not None}
        self._watched = watched
        self._code = _Code(next(map(_package_of, self._roots.values()), __name__))
        self._before = self._attributes()
        self._traced_seconds = 0.0
        self._tracing = True

    def __enter__(self) -> "Observer":
        self._watch = _Watch(self._code, self._watched)
        self._restore_log = _divert_log(self._code.package, self._watch)
        self._tracer = sys.gettrace()
        self._started = time.process_time()
        if self._tracing:
            sys.settrace(self._watch.on_call)
        return self

    def __exit__(self, *error: object) -> None:
        sys.settrace(self._tracer)
        self._restore_log()
        self.logs = self._watch.lines(escaped=error[1])
        self.locals = self._watch.locals
        self.changed = self._changes()
        if (
            self._tracing and not self.locals
        ):  # A state reader that reads locals cannot do without them.
            self._spend(time.process_time() - self._started)

    def _spend(self, seconds: float) -> None:
        self._traced_seconds += seconds
        if self._traced_seconds > MAX_TRACED_SECONDS:
            self._tracing = False
            message = "To save time, Chunkscope reads no exceptions or locals after this step."
            line = sys._getframe().f_lineno
            self.logs.append(
                {"level": "info", "message": message, "file": "observer.py", "line": line}
            )

    def _attributes(self) -> dict[str, str]:
        visited: set[int] = set()
        return {
            path: text
            for name, root in self._roots.items()
            for path, text in self._members(name, root, visited, MAX_DEPTH)
        }

    def _changes(self) -> dict[str, str]:
        before, self._before = self._before, self._attributes()
        changes = [item for item in self._before.items() if before.get(item[0]) != item[1]]
        # A new object brings all its attributes at once, which must not crowd out real changes.
        changes.sort(key=lambda item: item[0] not in before)
        shown = {path: _clip(text, MAX_VALUE) for path, text in changes[:MAX_CHANGES]}
        if len(changes) > MAX_CHANGES:
            shown["…"] = f"{len(changes) - MAX_CHANGES} more"
        return shown

    def _members(
        self, path: str, owner: object, visited: set[int], depth: int
    ) -> Iterator[tuple[str, str]]:
        if id(owner) in visited or not depth:
            return
        visited.add(id(owner))
        for name, value in _fields(owner):
            if not _INPUTS.search(name) and not callable(value):
                yield from self._leaves(f"{path}.{name}" if path else name, value, visited, depth)

    def _leaves(
        self, path: str, value: object, visited: set[int], depth: int
    ) -> Iterator[tuple[str, str]]:
        if self._code.made(value):
            yield from self._members(path, value, visited, depth - 1)
            return
        entries = _last_entries(value)
        if depth and any(self._code.made(entry) for _, entry in entries):
            for key, entry in entries:
                yield from self._leaves(f"{path}[{_sketch(key)}]", entry, visited, depth - 1)
        else:
            yield path, _sketch(value)


class _Code:
    """Tells the engine's code from everything else, and names it without this machine's paths."""

    def __init__(self, package: str) -> None:
        self.package = package
        folders = getattr(sys.modules.get(package), "__path__", ())
        self._folders = tuple(f"{Path(folder)}{os.sep}" for folder in folders)
        self._files: set[str] = set()
        self._classes: dict[type, bool] = {}

    def holds(self, file: str) -> bool:
        return file.startswith(self._folders) or file in self._files

    def made(self, value: object) -> bool:
        """Whether this is one of the engine's own objects, whose attributes are worth following."""
        kind = type(value)
        if kind not in self._classes:
            packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
            plain = issubclass(kind, (Enum, str, dict, *_SEQUENCES))
            self._classes[kind] = self.package in packages and not plain
            if self._classes[kind]:
                methods = (item for item in vars(kind).values() if isinstance(item, FunctionType))
                files = {method.__code__.co_filename for method in methods}
                self._files |= {file for file in files if self._is_outside(file)}
        return self._classes[kind]

    def _is_outside(self, file: str) -> bool:
        """Generated methods have no file, and borrowed ones belong to Python or to a library."""
        return not file.startswith((*self._folders, "<", _LIBRARY, _PACKAGES))

    def name(self, file: str) -> str:
        for folder in self._folders:
            if file.startswith(folder):
                return f"{self.package}/{Path(file[len(folder) :]).as_posix()}"
        return Path(file).name

    def scrub(self, message: str) -> str:
        for folder in self._folders:
            message = message.replace(folder, f"{self.package}/")
        for file in self._files:
            message = message.replace(file, Path(file).name)
        for folder in (_PACKAGES, _LIBRARY):
            message = message.replace(f"{folder}{os.sep}", "")
        return _ADDRESS.sub("", message)


class _Watch(logging.Handler):
    """The log handler and the trace function of one step."""

    def __init__(self, code: _Code, watched: Collection[str]) -> None:
        super().__init__()
        self.locals: dict[str, dict[str, object]] = {}
        self._code = code
        self._watched = watched
        # Each line, with the exception that it reports. Holding that keeps its id from reuse.
        self._lines: list[tuple[BaseException | None, Log]] = []
        self._raised: set[int] = set()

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
        if isinstance(error, _ROUTINE) or id(error) in self._raised or _is_probing(frame):
            return
        self._raised.add(id(error))
        message = f"{type(error).__name__}: {error}".removesuffix(": ")
        self._add(error, "exception", message, frame.f_code.co_filename, frame.f_lineno)

    def _add(
        self, error: BaseException | None, level: str, message: str, file: str, line: int
    ) -> None:
        message = _clip(self._code.scrub(message), MAX_MESSAGE)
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
        return lines


def _package_of(root: object) -> str:
    """The package of the object's oldest ancestor outside the standard library."""
    packages = (base.__module__.partition(".")[0] for base in reversed(type(root).__mro__))
    return next((name for name in packages if name not in sys.stdlib_module_names), __name__)


def _is_probing(frame: FrameType) -> bool:
    """Whether the frame is looking for an attribute, or runs as part of an import."""
    caller: FrameType | None = frame
    while caller:
        code = caller.f_code
        if code.co_name in _PROBES or code.co_filename.startswith("<frozen importlib"):
            return True
        caller = caller.f_back
    return False


def _divert_log(package: str, handler: logging.Handler) -> Callable[[], None]:
    """Take the package's log at every level, and other logs, such as a plugin's, as they are."""
    own, root = logging.getLogger(package), logging.getLogger()
    saved = own.handlers, own.propagate, own.level, root.handlers
    own.handlers, own.propagate, root.handlers = [handler], False, [handler]
    own.setLevel(logging.DEBUG)

    def restore() -> None:
        own.handlers, own.propagate, level, root.handlers = saved
        own.setLevel(level)

    return restore


def _fields(owner: object) -> list[tuple[str, object]]:
    """An object's stored attributes. No property is read, since that could run the parser."""
    found = dict(getattr(owner, "__dict__", {}))
    for base in type(owner).__mro__:
        slots = vars(base).get("__slots__", ())
        for name in [slots] if isinstance(slots, str) else slots:
            if not name.startswith("__") and hasattr(owner, name):
                found[name] = getattr(owner, name)
    return list(found.items())


def _last_entries(value: object) -> list[tuple[object, object]]:
    if isinstance(value, dict):
        return list(islice(reversed(value.items()), MAX_ENTRIES))[::-1]
    if isinstance(value, _SEQUENCES):
        last = range(max(len(value) - MAX_ENTRIES, 0), len(value))
        return [(index, value[index]) for index in last]
    return []


def _sketch(value: object, depth: int = 4) -> str:
    """A `repr` of bounded cost. It gives the size of what it shortens, so growth always shows."""
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, str | bytes):
        room = MAX_VALUE * 2 // 3
        return repr(value) if len(value) <= room else f"({len(value)} long) …{value[-room:]!r}"
    if isinstance(value, int) and value.bit_length() > 256:
        return f"<int of {value.bit_length()} bits>"
    if value is None or isinstance(value, int | float):
        return repr(value)
    if isinstance(value, set | frozenset):
        small = len(value) <= MAX_ENTRIES and depth
        members = sorted(_sketch(item, depth - 1) for item in value) if small else []
        return "{" + ", ".join(members) + "}" if members else f"<set of {len(value)}>"
    if isinstance(value, (dict, *_SEQUENCES)):
        return _sketch_entries(value, depth)
    return f"<{type(value).__name__}>"


def _sketch_entries(value: Collection[object], depth: int) -> str:
    keyed = isinstance(value, dict)
    parts = [
        (f"{_sketch(key, 0)}: " if keyed else "") + _sketch(entry, depth - 1)
        for key, entry in (_last_entries(value) if depth else [])
    ]
    if len(parts) < len(value):
        parts.insert(0, f"…{len(value) - len(parts)} more")
    opener, closer = "{}" if keyed else "()" if isinstance(value, tuple) else "[]"
    return opener + ", ".join(parts) + closer


def _clip(text: str, limit: int) -> str:
    head = limit // 3
    return text if len(text) <= limit else f"{text[:head]}…{text[head + 1 - limit :]}"
