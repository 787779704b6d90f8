"""The lines of an engine's source that ran for a step, as plain text for a terminal or a report."""

from collections.abc import Iterator
from itertools import groupby

from playground.model.source import maybe_function_at, places_of
from playground.model.trace import Frame, Ran, Trace

LEGEND = "> where it ended, + ran for the first time, | ran"
_VERBS = {
    "yield": "yielded",
    "pause": "paused",
    "raise": "raised",
    "catch": "caught",
    "stuck": "was still here at the time limit",
}
_LOCALS_IN_BRIEF = 8
_LINES_BEFORE = 8
_MOST_RANGES = 6


def title_of(trace: Trace, step: int | None) -> str:
    if step is None:
        return "the non-streaming parse"
    is_clue = step == trace["code"].get("clue_step")
    return f"step {step + 1}{', where the loss may have begun' * is_clue}"


def what_it_did(frame: Frame) -> str:
    did = f"It {_VERBS.get(frame['event'], 'returned')} {frame['value']}".rstrip()
    return f"{did}, which made what the client got" if frame["made_delta"] else did


def excerpts(trace: Trace, ran: Ran, *, brief: bool, most: int = 2) -> Iterator[str]:
    """In brief, the `most` telling functions near their ends. Otherwise all that ran of each."""
    frames = ran.get("frames", [])
    for frame in frames[:most] if brief else frames:
        yield f"{frame['file']}:{frame['line']}, in {frame['function']}"
        yield f"  {what_it_did(frame)}"
        yield from _source(trace, ran, frame, brief=brief)
        for name, value in list(frame["locals"].items())[: _LOCALS_IN_BRIEF if brief else None]:
            yield f"    {name} = {value}"
    yield from _lines_by_function(trace, ran, brief=brief)
    if ran.get("lines_cut"):
        yield "Time ran out, so more lines ran than these."


def new_ranges(trace: Trace, ran: Ran) -> list[tuple[str, str, int, int]]:
    """The file, function, first and last of the new lines in each function, the most first."""
    groups = _by_function(trace, [(file, line) for file, line in ran.get("new_lines", ())])
    groups.sort(key=lambda group: -len(group[2]))
    return [(file, name, lines[0], lines[-1]) for file, name, lines in groups[:_MOST_RANGES]]


def _source(trace: Trace, ran: Ran, frame: Frame, *, brief: bool) -> Iterator[str]:
    file, end = frame["file"], frame["line"]
    if not (function := maybe_function_at(trace, file, end)):
        return
    lit = {line for name, line in places_of(trace, ran) if name == file}
    new = {line for name, line in ran.get("new_lines", ()) if name == file}
    texts = dict(enumerate(function["source"].split("\n"), function["line"]))
    last = _end_of_statement(texts, end)
    shown = sorted(lit & texts.keys() | set(range(end, last + 1)))
    if brief:
        shown = [*[line for line in shown if line < end][-_LINES_BEFORE:], *range(end, last + 1)]
    margin = min(_indent(texts[line]) for line in shown)
    for before, line in zip([shown[0], *shown], shown, strict=False):
        if line - before > 2:
            yield f"    {'…':>5}"
        for number in (before + 1, line) if line - before == 2 else (line,):
            mark = "+" if number in new else "|" if number in lit else " "
            text = texts[number][min(margin, _indent(texts[number])) :]
            yield f"  {'>' if number == end else ' '} {number:>5} {mark} {text}".rstrip()


def _end_of_statement(texts: dict[int, str], first: int) -> int:
    """A statement goes on while a bracket is open. A very long one is cut short."""
    depth = 0
    for line in range(first, min(first + 10, max(texts)) + 1):
        depth += sum(map(texts[line].count, "([{")) - sum(map(texts[line].count, ")]}"))
        if depth <= 0:
            return line
    return first


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _lines_by_function(trace: Trace, ran: Ran, *, brief: bool) -> Iterator[str]:
    if ranges := new_ranges(trace, ran):
        among = " among the steps that were traced" * ran.get("new_is_unsure", False)
        yield f"Ran for the first time{among}:"
        for file, name, first, last in ranges:
            yield f"  {file}:{first}{f'-{last}' * (last > first)}, in {name}"
    if not brief:
        yield "All that ran:"
        for file, name, lines in _by_function(trace, places_of(trace, ran)):
            yield f"  {file}:{lines[0]}{f'-{lines[-1]}' * (len(lines) > 1)}, in {name}"


def _by_function(trace: Trace, places: list[tuple[str, int]]) -> list[tuple[str, str, list[int]]]:
    def owner(place: tuple[str, int]) -> tuple[str, str]:
        function = maybe_function_at(trace, *place)
        return place[0], function["name"] if function else "?"

    return [(*key, [line for _, line in group]) for key, group in groupby(sorted(places), owner)]
