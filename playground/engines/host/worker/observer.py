"""Watches one step of an unmodified parser.

    observer = Observer({"tool": parser}, ["extract_tool_calls_streaming"])
    with observer:
        parser.feed(chunk)
    observer.changed, observer.logs, observer.locals

Whatever the size of the parser's state, what one step reports is bounded, so traces stay linear.
"""

import re
import sys
import time
from collections.abc import Collection, Iterator, Mapping

from .engine_code import EngineCode, package_of
from .log_watch import LogWatch, divert_log
from .protocol import Log
from .sketches import MAX_VALUE, clip, fields, last_entries, sketch

# About what a panel can show without scrolling.
MAX_CHANGES = 24
# Enough for parser.tool_parser._engine._lexer.buffer, with room for one list on the way.
MAX_DEPTH = 6
# Tracing slows a parser several times over, and must not be what takes a run to its time limit.
MAX_TRACED_SECONDS = 2.0

# What a parser is given, as opposed to what it keeps.
_INPUTS = re.compile(r"tokenizer|vocab|^_*(tools|request|spec|logger)$|config$")


class Observer:
    """Entered once for each step. Leaving it, even by an exception, fills its attributes.

    `roots` are the objects whose attributes are compared, by the names that start their paths. The
    code watched is `code`, or else the package that their classes descend from. `watched` names
    the functions whose locals are read when they return.
    """

    def __init__(
        self,
        roots: Mapping[str, object],
        watched: Collection[str] = (),
        code: EngineCode | None = None,
    ) -> None:
        self.changed: dict[str, str] = {}
        self.logs: list[Log] = []
        self.locals: dict[str, dict[str, object]] = {}
        self._roots = {name: root for name, root in roots.items() if root is not None}
        self._watched = watched
        self._code = code or EngineCode(next(map(package_of, self._roots.values()), __name__))
        self._before = self._attributes()
        self._traced_seconds = 0.0
        self._tracing = True

    def __enter__(self) -> "Observer":
        self._watch = LogWatch(self._code, self._watched)
        self._restore_log = divert_log(self._code.package, self._watch)
        self._watch.printed.start()
        self._tracer = sys.gettrace()
        self._started = time.process_time()
        if self._tracing:
            sys.settrace(self._watch.on_call)
        return self

    def __exit__(self, *error: object) -> None:
        sys.settrace(self._tracer)
        self._watch.printed.stop()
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
        shown = {path: clip(text, MAX_VALUE) for path, text in changes[:MAX_CHANGES]}
        if len(changes) > MAX_CHANGES:
            shown["…"] = f"{len(changes) - MAX_CHANGES} more"
        return shown

    def _members(
        self, path: str, owner: object, visited: set[int], depth: int
    ) -> Iterator[tuple[str, str]]:
        if id(owner) in visited or not depth:
            return
        visited.add(id(owner))
        for name, value in fields(owner):
            if not _INPUTS.search(name) and not callable(value):
                yield from self._leaves(f"{path}.{name}" if path else name, value, visited, depth)

    def _leaves(
        self, path: str, value: object, visited: set[int], depth: int
    ) -> Iterator[tuple[str, str]]:
        if self._code.made(value):
            yield from self._members(path, value, visited, depth - 1)
            return
        entries = last_entries(value)
        if depth and any(self._code.made(entry) for _, entry in entries):
            for key, entry in entries:
                yield from self._leaves(f"{path}[{sketch(key)}]", entry, visited, depth - 1)
        else:
            yield path, sketch(value)
