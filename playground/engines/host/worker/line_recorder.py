"""Adds to a run's replies the lines of the engine's source that ran, as in docs/trace-format.md."""

import linecache
import time
from collections.abc import Callable, Mapping
from types import CodeType
from typing import Any

from .engine_code import EngineCode
from .frames import MAX_FRAMES, Reply, frame_of, function_of
from .line_tracer import LineTracer
from .printed import Printed
from .protocol import Window
from .telling_calls import makers_of, telling_calls

# Steps before the window are traced only to learn which lines are not new.
LEAD_IN_SECONDS = 0.3
STEP_SECONDS = 1.0
# Once this is spent, only the steps in focus are still recorded.
WINDOW_SECONDS = 4.0
FRAMES_OUT_OF_FOCUS = 2


class LineRecorder:
    def __init__(
        self, code: EngineCode, roots: Callable[[], Mapping[str, object]], window: Window
    ) -> None:
        self._code = code
        self._roots = roots
        self._window = window
        self._index = -1
        self._seen: set[tuple[str, int]] = set()
        self._has_gaps = False
        self._sent: set[CodeType] = set()
        self._seconds = {"lead-in": LEAD_IN_SECONDS, "window": WINDOW_SECONDS}
        linecache.checkcache()

    def step(self, take: Callable[[], Reply]) -> Reply:
        self._index += 1
        in_focus = self._index in self._window["focus"]
        is_shown = in_focus or self._index >= self._window["start"]
        budget = "window" if is_shown else "lead-in"
        if self._seconds[budget] <= 0 and not in_focus:
            self._has_gaps = True
            return take()
        started = time.process_time()
        for root in self._roots().values():
            self._code.made(root)  # It learns the file of a plugin's class.
        seconds = STEP_SECONDS if is_shown else LEAD_IN_SECONDS
        with LineTracer(self._code, seconds, details=is_shown) as tracer:
            reply = take()
        if is_shown:
            frames = MAX_FRAMES if in_focus or "raised" in reply else FRAMES_OUT_OF_FOCUS
            reply["ran"] = self._report(tracer, reply.get("delta"), "raised" in reply, frames)
            if not (self._index or in_focus):
                del reply["ran"]["new_lines"]  # They all are.
        self._seen.update(*(self._places(tracer, code) for code in tracer.lines))
        self._has_gaps |= tracer.is_partial
        self._seconds[budget] -= time.process_time() - started
        return reply

    def whole(self, parse: Callable[[], Reply]) -> Reply:
        """The non-streaming parse, if it is wanted. None of its lines counts as new."""
        if not self._window["whole"]:
            return {"result": None}
        printed = Printed(self._code)
        printed.start()
        with LineTracer(self._code, STEP_SECONDS, details=True) as tracer:
            reply = parse()
        printed.stop()
        self._seen.update(*(self._places(tracer, code) for code in tracer.lines))
        self._has_gaps = False
        ran = self._report(tracer, reply["result"], "raised" in reply, MAX_FRAMES)
        return {**reply, "ran": ran | {"logs": printed.lines()}}

    def _places(self, tracer: LineTracer, code: CodeType) -> set[tuple[str, int]]:
        file = self._code.name(code.co_filename)
        return {(file, line) for line in tracer.lines[code] if line}

    def _report(self, tracer: LineTracer, sent: Any, failed: bool, frames: int) -> Reply:
        places = {code: self._places(tracer, code) for code in tracer.lines}
        lines = set().union(*places.values())
        new = {code: len(own - self._seen) for code, own in places.items()}
        makers = makers_of(sent, self._window["part"], tracer.calls())
        parsers = [type(root) for root in self._roots().values()]
        calls = telling_calls(tracer, makers, parsers, new, failed=failed)
        unsent = [code for code, own in places.items() if own and code not in self._sent]
        self._sent.update(unsent)
        return {
            "lines": sorted(lines),
            "new_lines": sorted(lines - self._seen),
            "frames": [
                frame_of(self._code, call, tracer, call in makers) for call in calls[:frames]
            ],
            "lines_cut": tracer.is_partial,
            "new_is_unsure": self._has_gaps,
            "functions": [function_of(self._code, code) for code in unsent],
        }
