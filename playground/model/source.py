"""The lines of an engine's source that a trace has, as described in docs/trace-format.md."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, cast

from playground.model.trace import Code, Function, Ran, Trace

# All the source that one trace carries, in characters.
MAX_SOURCE = 400_000
RAN_KEYS = ("lines", "new_lines", "frames", "lines_cut", "new_is_unsure")

Place = tuple[str, int]


class Window(NamedTuple):
    """The steps from `start` up to `stop`, for which the lines that ran are recorded."""

    start: int
    stop: int
    # The steps that are shown in most detail.
    focus: list[int]
    # Whether the non-streaming parse is recorded too.
    whole: bool
    # The part of the message that is wrong: `content`, `reasoning` or a call's index.
    part: str | int | None


class LineTable:
    """Collects what a worker reports. Steps that ran the same lines share one list."""

    def __init__(self) -> None:
        self.whole: Ran | None = None
        self._lists: dict[tuple[Place, ...], int] = {}
        self._functions: list[Function] = []

    def add(self, reported: Mapping[str, Any]) -> Ran:
        """Returns the keys for the step."""
        self._functions += reported["functions"]
        places = tuple((file, line) for file, line in reported["lines"])
        ran = {key: reported[key] for key in (*RAN_KEYS, "logs") if reported.get(key)}
        return cast(Ran, ran | {"lines": self._lists.setdefault(places, len(self._lists))})

    def add_to(self, trace: Trace) -> None:
        if not any(self._lists):
            return
        code: Code = {"functions": list(self._outermost())}
        if self.whole:
            code["whole"] = self.whole
        trace["lines"] = [[list(place) for place in places] for places in self._lists]
        trace["code"] = code

    def _outermost(self) -> Iterator[Function]:
        """A function inside another is there already. The shortest are the last to be left out."""
        kept: list[Function] = []
        for each in sorted(
            self._functions, key=lambda f: (f["file"], f["line"], -len(f["source"]))
        ):
            if each["source"] and not (kept and holds(kept[-1], each["file"], each["line"])):
                kept.append(each)
        room = MAX_SOURCE
        for each in sorted(kept, key=lambda function: len(function["source"])):
            room -= len(each["source"])
            if room >= 0:
                yield each


def holds(function: Function, file: str, line: int) -> bool:
    return file == function["file"] and 0 <= line - function["line"] <= function["source"].count(
        "\n"
    )


def places_of(trace: Trace, ran: Ran) -> list[Place]:
    lines = ran.get("lines", [])
    return [
        (file, line) for file, line in (trace["lines"][lines] if isinstance(lines, int) else lines)
    ]


def suspects(trace: Trace) -> list[tuple[int | None, Ran]]:
    """The first wrong step with what ran for it, and then any earlier step that may explain it.

    The step is `None` for the non-streaming parse.
    """
    if not (code := trace.get("code")):
        return []
    if code.get("whole_is_wrong") and "whole" in code:
        return [(None, code["whole"])]
    steps = [step for step in (code.get("wrong_step"), code.get("clue_step")) if step is not None]
    return [(step, trace["steps"][step]) for step in steps if "lines" in trace["steps"][step]]


def functions_that_ran(trace: Trace) -> list[Function]:
    """Each with its `file`, `name`, first `line` and `source`. Empty if the trace has no lines.

    Those of the first wrong step come first, beginning with the one that made its delta.
    """
    if "code" not in trace:
        return []
    places: list[Any] = []
    for _, ran in suspects(trace):
        places += [(frame["file"], frame["line"]) for frame in ran.get("frames", ())]
        places += [*ran.get("new_lines", ()), *places_of(trace, ran)]

    def rank(function: Function) -> int:
        return next((n for n, place in enumerate(places) if holds(function, *place)), len(places))

    return sorted(trace["code"]["functions"], key=rank)


def maybe_function_at(trace: Trace, file: str, line: int) -> Function | None:
    functions = trace["code"]["functions"] if "code" in trace else []
    return next((function for function in functions if holds(function, file, line)), None)
