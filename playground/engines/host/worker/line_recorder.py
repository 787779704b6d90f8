"""Adds to a run's replies the lines of the engine's source that ran, as in docs/trace-format.md."""

import linecache
import re
import time
from collections.abc import Callable, Mapping
from types import CodeType
from typing import Any

from .engine_code import EngineCode
from .line_tracer import Call, LineTracer
from .printed import MAX_MESSAGE, Printed
from .protocol import Window
from .sketches import MAX_VALUE, clip, sketch
from .telling_calls import makers_of, telling_calls

Reply = dict[str, Any]

# Steps before the window are traced only to learn which lines are not new.
LEAD_IN_SECONDS = 0.3
STEP_SECONDS = 1.0
# Once this is spent, only the step in focus is still recorded.
WINDOW_SECONDS = 2.0
MAX_LOCALS = 14
MAX_FRAMES = 2
MAX_FRAMES_IN_FOCUS = 8

# What a parser is given, which is large and the same at every step.
_INPUTS = re.compile(r"^(self|cls)$|tokenizer|vocab|request$|config$|^(self\.)?_*(tools|logger)$")
_OPAQUE = re.compile(r"<\w+>")
_NAME = re.compile(r"(?:self\.)?\w+")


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
        is_shown = self._index >= self._window["start"]
        in_focus = self._index == self._window["focus"]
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
            frames = MAX_FRAMES_IN_FOCUS if in_focus or "raised" in reply else MAX_FRAMES
            reply["ran"] = self._report(tracer, reply.get("delta"), "raised" in reply, frames)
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
        ran = self._report(tracer, reply["result"], "raised" in reply, MAX_FRAMES_IN_FOCUS)
        return {**reply, "ran": ran | {"logs": printed.lines()}}

    def _places(self, tracer: LineTracer, code: CodeType) -> set[tuple[str, int]]:
        file = self._code.name(code.co_filename)
        return {(file, line) for line in tracer.lines[code] if line}

    def _report(self, tracer: LineTracer, sent: Any, failed: bool, frames: int) -> Reply:
        places = {code: self._places(tracer, code) for code in tracer.lines}
        lines = set().union(*places.values())
        new = {code: len(own - self._seen) for code, own in places.items()}
        makers = makers_of(sent, tracer.calls())
        calls = telling_calls(tracer, makers, self._parsers(tracer), new, failed=failed)
        unsent = [code for code, own in places.items() if own and code not in self._sent]
        self._sent.update(unsent)
        return {
            "lines": sorted(lines),
            "new_lines": sorted(lines - self._seen),
            "frames": [self._frame(call, tracer, call in makers) for call in calls[:frames]],
            "lines_cut": tracer.is_partial,
            "new_is_unsure": self._has_gaps,
            "functions": [self._function(code) for code in unsent],
        }

    def _parsers(self, tracer: LineTracer) -> list[object]:
        """By their classes, since the non-streaming parse makes its own."""
        owners = {type(c.locals.get("self")): c.locals.get("self") for c in tracer.calls()}
        kinds = (type(root) for root in self._roots().values() if root is not None)
        return [owners[kind] for kind in kinds if kind in owners]

    def _frame(self, call: Call, tracer: LineTracer, made_delta: bool) -> Reply:
        is_error = call.event in ("raise", "catch")
        value = f"{type(call.value).__name__}: {call.value}" if is_error else sketch(call.value)
        return {
            "file": self._code.name(call.code.co_filename),
            "line": call.line,
            "function": _name_of(call.code),
            "event": call.event,
            "value": clip(self._code.scrub(value), MAX_MESSAGE),
            "made_delta": made_delta,
            "locals": self._locals(call, tracer.lines[call.code]),
        }

    def _locals(self, call: Call, ran: set[int]) -> dict[str, str]:
        """Those that the lines nearest the end name come first."""
        nearest = sorted(ran, key=lambda line: abs(line - call.line))
        text = "".join(linecache.getline(call.code.co_filename, line) for line in nearest)
        shown: dict[str, str] = {}
        for name in dict.fromkeys([*_NAME.findall(text), *call.locals]):
            if name in call.locals and not _INPUTS.search(name) and len(shown) < MAX_LOCALS:
                value = sketch(call.locals[name])
                if not _OPAQUE.fullmatch(value):
                    shown[name] = clip(self._code.scrub(value), MAX_VALUE)
        return shown

    def _function(self, code: CodeType) -> Reply:
        first = code.co_firstlineno
        last = max(end or first for _, end, _, _ in code.co_positions())
        return {
            "file": self._code.name(code.co_filename),
            "name": _name_of(code),
            "line": first,
            "source": "".join(linecache.getlines(code.co_filename)[first - 1 : last]).rstrip("\n"),
        }


def _name_of(code: CodeType) -> str:
    return code.co_qualname.replace(".<locals>", "")
