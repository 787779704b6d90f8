"""Follows the engine's code through one step: which lines ran, and how each function ended."""

import gc
import inspect
import re
import sys
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from .engine_code import EngineCode
from .log_watch import ROUTINE

# Of a function that is called again and again, only the last calls are kept.
_CALLS_KEPT = 8
_ERRORS_KEPT = 4
_COPIED_UP_TO = 64
_EVENTS_BETWEEN_CLOCKS = 4096
# Whatever runs under these files is about logs, settings, imports or validation, and not the text.
_NOISY_LIBRARIES = re.compile(r"^<frozen importlib|[/\\](pydantic|logging)[/\\][^/\\]*$")
_NOISY_PARTS = re.compile(
    r"/(logging_utils|configs?|platforms|multimodal|sampling)/"
    r"|/(logger|logging|envs|environ|import_utils|metrics|fingerprint|sampling_params)\.py$"
)
_NOISY_FUNCTIONS = ("<module>", "__getattr__", "__getattribute__")


@dataclass(eq=False)
class Call:
    """A function's run, or a generator's from one yield to the next."""

    code: CodeType
    caller: "Call | None"
    # `return`, `yield`, `pause`, `raise`, `catch` or `stuck`, with where that was and what it gave.
    event: str = "return"
    line: int = 0
    value: object = None
    locals: dict[str, object] = field(default_factory=dict)
    # Its place among the step's events.
    order: int = 0
    # The line at which an exception last reached it.
    raised_at: int | None = None


class LineTracer:
    """Traces while it is entered, and for at most `seconds`. Without `details`, only the lines."""

    def __init__(self, code: EngineCode, seconds: float, *, details: bool) -> None:
        self.lines: dict[CodeType, set[int]] = defaultdict(set)
        # For each of the last exceptions, the first and the last function that it went through.
        self.errors: deque[tuple[Call, Call]] = deque(maxlen=_ERRORS_KEPT)
        self.is_partial = False
        self._code = code
        self._seconds = seconds
        self._details = details
        self._calls: dict[CodeType, deque[Call]] = defaultdict(lambda: deque(maxlen=_CALLS_KEPT))
        self._current: Call | None = None
        self._noisy_files: dict[str, bool] = {}
        self._muted = False
        self._events = 0

    def __enter__(self) -> "LineTracer":
        self._tracer = sys.gettrace()
        self._deadline = time.process_time() + self._seconds
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *error: object) -> None:
        sys.settrace(self._tracer)

    def stop_at(self, frame: FrameType | None) -> list[Call]:
        """The engine's calls on a stack that is still running, from the innermost."""
        calls = []
        while frame:
            if self._code.holds(frame.f_code.co_filename):
                self.lines[frame.f_code].add(frame.f_lineno)
                calls.append(self._noted(Call(frame.f_code, None, "stuck"), frame, None))
            frame = frame.f_back
        return calls

    def calls(self) -> list[Call]:
        """Those that returned or yielded, in that order."""
        return sorted((c for kept in self._calls.values() for c in kept), key=lambda c: c.order)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        # A generator that is resumed still has the trace function of an earlier step.
        frame.f_trace = None
        if self._muted:
            return None
        code = frame.f_code
        if self._is_noise(code):
            self._muted, frame.f_trace_lines = True, False
            return self._unmute
        if not self._code.holds(code.co_filename):
            return None
        call = self._current = Call(code, self._current)
        ran = self.lines[code]

        def on_event(frame: FrameType, event: str, argument: Any) -> Any:
            self._events += 1
            if event == "line":
                ran.add(frame.f_lineno)
            elif event == "return":
                self._current = call.caller
                if self._details:
                    self._on_return(call, frame, argument)
            elif self._details and not isinstance(argument[1], ROUTINE):
                self._on_exception(call, frame, argument[1])
            if not self._events % _EVENTS_BETWEEN_CLOCKS and time.process_time() > self._deadline:
                self.is_partial = True
                sys.settrace(None)
            return on_event

        return on_event

    def _is_noise(self, code: CodeType) -> bool:
        file = code.co_filename
        if file not in self._noisy_files:
            if self._code.holds(file):
                self._noisy_files[file] = bool(_NOISY_PARTS.search(self._code.name(file)))
            else:
                self._noisy_files[file] = bool(_NOISY_LIBRARIES.search(file))
        return self._noisy_files[file] or code.co_name in _NOISY_FUNCTIONS

    def _unmute(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._muted = event != "return"
        return self._unmute

    def _on_return(self, call: Call, frame: FrameType, value: object) -> None:
        if call.code.co_name.startswith("<"):
            return  # A comprehension or a lambda is part of the function around it.
        if value is None and frame.f_lineno == call.raised_at:
            call.locals = {"self": frame.f_locals.get("self")}
            return  # Python reports a function that an exception leaves as if it returned.
        if type(value).__name__ == "async_generator_wrapped_value":
            call.event, value = "yield", gc.get_referents(value)[0]
        elif call.code.co_flags & inspect.CO_ASYNC_GENERATOR:
            call.event, value = "pause", None
        elif call.code.co_flags & inspect.CO_GENERATOR and value is not None:
            call.event = "yield"
        self._calls[call.code].append(self._noted(call, frame, value))

    def _on_exception(self, call: Call, frame: FrameType, error: BaseException) -> None:
        call.raised_at = frame.f_lineno
        here = self._noted(Call(call.code, call.caller, "raise"), frame, error)
        if self.errors and self.errors[-1][0].value is error:
            here.event = "catch"
            self.errors[-1] = self.errors[-1][0], here
        else:
            self.errors.append((here, here))

    def _noted(self, call: Call, frame: FrameType, value: object) -> Call:
        call.line, call.value, call.order = frame.f_lineno or 0, _as_it_is_now(value), self._events
        call.locals = {name: _as_it_is_now(local) for name, local in frame.f_locals.items()}
        if "self" in call.locals:
            kept = getattr(call.locals["self"], "__dict__", {})
            used = (name for name in call.code.co_names if name in kept)
            call.locals |= {f"self.{name}": _as_it_is_now(kept[name]) for name in used}
        return call


def _as_it_is_now(value: Any) -> object:
    """The code that runs next may add to a list before it is shown."""
    is_copied = type(value) in (list, dict, set) and len(value) <= _COPIED_UP_TO
    return value.copy() if is_copied else value
