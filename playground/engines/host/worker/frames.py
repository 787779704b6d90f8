"""A call and its function as a trace shows them."""

import linecache
import re
from types import CodeType, FrameType, ModuleType
from typing import Any

from .engine_code import EngineCode
from .line_tracer import Call, LineTracer
from .printed import MAX_MESSAGE
from .sketches import MAX_VALUE, clip, sketch

Reply = dict[str, Any]

MAX_LOCALS = 14
MAX_FRAMES = 8

# What a parser is given, which is large and the same at every step.
_INPUTS = re.compile(r"^(self|cls)$|tokenizer|vocab|request$|config$|^(self\.)?_*(tools|logger)$")
_NAME = re.compile(r"(?:self\.)?\w+")


def maybe_stuck(engine: EngineCode, frame: FrameType | None) -> Reply | None:
    """Where the engine is in a step that has not ended."""
    tracer = LineTracer(engine, 0, details=True)
    calls = tracer.stop_at(frame)[:MAX_FRAMES]
    ran = {
        "lines": sorted({(engine.name(call.code.co_filename), call.line) for call in calls}),
        "frames": [frame_of(engine, call, tracer, False) for call in calls],
        "functions": [function_of(engine, call.code) for call in calls],
        "lines_cut": True,
    }
    return ran if calls else None


def frame_of(engine: EngineCode, call: Call, tracer: LineTracer, made_delta: bool) -> Reply:
    is_error = call.event in ("raise", "catch")
    value = (
        f"{type(call.value).__name__}: {call.value}"
        if is_error
        else sketch(call.value, scrub=engine.scrub)
    )
    value *= call.event not in ("pause", "stuck")
    return {
        "file": engine.name(call.code.co_filename),
        "line": call.line,
        "function": _name_of(call.code),
        "event": call.event,
        "value": clip(engine.scrub(value), MAX_MESSAGE),
        "made_delta": made_delta,
        "locals": _locals(engine, call, tracer.lines[call.code]),
    }


def _locals(engine: EngineCode, call: Call, ran: set[int]) -> dict[str, str]:
    """Those that the lines nearest the end name come first."""
    nearest = sorted(ran, key=lambda line: abs(line - call.line))
    text = "".join(linecache.getline(call.code.co_filename, line) for line in nearest)
    shown: dict[str, str] = {}
    for name in dict.fromkeys([*_NAME.findall(text), *call.locals]):
        if name in call.locals and not _INPUTS.search(name) and len(shown) < MAX_LOCALS:
            value = call.locals[name]
            if not (callable(value) or isinstance(value, ModuleType)):
                shown[name] = clip(engine.scrub(sketch(value, scrub=engine.scrub)), MAX_VALUE)
    return shown


def function_of(engine: EngineCode, code: CodeType) -> Reply:
    first = code.co_firstlineno
    last = max(end or first for _, end, _, _ in code.co_positions())
    return {
        "file": engine.name(code.co_filename),
        "name": _name_of(code),
        "line": first,
        "source": "".join(linecache.getlines(code.co_filename)[first - 1 : last]).rstrip("\n"),
    }


def _name_of(code: CodeType) -> str:
    return code.co_qualname.replace(".<locals>", "")
