"""What changed between two releases, in the part of the source that a run went through."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from pathlib import PurePosixPath
from typing import NamedTuple, TypedDict, cast

from playground.model.messages import assemble
from playground.model.source import functions_that_ran, places_of
from playground.model.trace import Ran, Step, Trace

MAX_LINES = 1500
_CONTEXT = 3


class FileDiff(TypedDict):
    # Its path in each release, or `None` where it has none that ran.
    before: str | None
    after: str | None
    # The hunks of a unified diff, a line at a time.
    lines: list[str]


class Side(NamedTuple):
    trace: Trace
    # A file's text in this release, or `None` if it has no such file.
    read: Callable[[str], str | None]

    def files(self) -> list[str]:
        """Those of the wrong step first."""
        return list(dict.fromkeys(each["file"] for each in functions_that_ran(self.trace)))

    def weights(self, parting: int | None) -> dict[str | None, dict[int, int]]:
        """For each line that ran, how likely a change to it is to be why the releases differ.

        `parting` is the step at which they do, or `None` for the non-streaming parse.
        """
        trace = self.trace
        steps = [set(places_of(trace, cast(Ran, step))) for step in trace["steps"]]
        whole = set(places_of(trace, trace["code"].get("whole", {}))) if "code" in trace else set()
        there = whole if parting is None else steps[min(parting, len(steps) - 1)]
        earlier = set().union(*steps[: parting or 0])
        weights: dict[str | None, dict[int, int]] = defaultdict(dict)
        for place in whole.union(*steps):
            weights[place[0]][place[1]] = 1 + (place in there) * (1 + (place not in earlier))
        return weights


def source_diff(before: Side, after: Side) -> tuple[list[FileDiff], bool]:
    """The hunks with a line that ran in either, the likeliest first, and whether that is all."""
    parting = _maybe_parting(before.trace, after.trace)
    weights, files = (before.weights(parting), after.weights(parting)), []
    for old, new in _pairs(before, after):
        a, b = ((name and side.read(name)) or "" for side, name in ((before, old), (after, new)))
        hunks = _hunks(a.splitlines(), b.splitlines(), weights[0][old], weights[1][new])
        if ranked := sorted(hunks, key=lambda hunk: -hunk[0]):
            lines = [line for _, hunk in ranked for line in hunk]
            files.append((ranked[0][0], FileDiff(before=old, after=new, lines=lines)))
    diffs, room = [], MAX_LINES
    for _, diff in sorted(files, key=lambda file: (None in file[1].values(), -file[0])):
        if room > 0:
            diffs.append(diff | {"lines": diff["lines"][:room]})
        room -= len(diff["lines"])
    return diffs, room >= 0


def _maybe_parting(a: Trace, b: Trace) -> int | None:
    """The first step after which a client can tell the two streams apart."""

    def sent(step: Step) -> object:
        message = assemble([step.get("delta", {})], None)
        calls = [(call["name"], call["arguments"]) for call in message["tool_calls"]]
        return message["reasoning"], message["content"], calls

    for number, (x, y) in enumerate(zip(a["steps"], b["steps"], strict=False)):
        if sent(x) != sent(y):
            return number
    ends_alike = a["message"]["finish_reason"] == b["message"]["finish_reason"]
    return None if ends_alike else min(len(a["steps"]), len(b["steps"])) - 1


def _pairs(before: Side, after: Side) -> list[tuple[str | None, str | None]]:
    """Each file that ran, with itself in the other release, to which it may have moved."""
    old = [(file, _maybe_twin(file, after)) for file in before.files()]
    new = [(_maybe_twin(file, before), file) for file in after.files()]
    is_old_wrong = before.trace["verdict"] != "sound"
    return list(dict.fromkeys([*old, *new] if is_old_wrong else [*new, *old]))


def _maybe_twin(file: str, other: Side) -> str | None:
    if other.read(file) is not None:
        return file
    name = PurePosixPath(file).name
    return next((each for each in other.files() if PurePosixPath(each).name == name), None)


def _hunks(
    a: list[str], b: list[str], in_a: dict[int, int], in_b: dict[int, int]
) -> Iterator[tuple[int, list[str]]]:
    """Each with the greatest weight among the lines that it changes."""
    for group in SequenceMatcher(None, a, b).get_grouped_opcodes(_CONTEXT) if a != b else ():
        (_, i, _, j, _), (_, _, end_a, _, end_b) = group[0], group[-1]
        lines, weight = [f"@@ -{i + (end_a > i)},{end_a - i} +{j + (end_b > j)},{end_b - j} @@"], 0
        for kind, i1, i2, j1, j2 in group:
            lines += (f"{' ' if kind == 'equal' else '-'}{line}" for line in a[i1:i2])
            if kind != "equal":
                lines += (f"+{line}" for line in b[j1:j2])
                removed = (in_a.get(number + 1, 0) for number in range(i1, i2))
                added = (in_b.get(number + 1, 0) for number in range(j1, j2))
                weight = max(weight, *removed, *added)
        if weight:
            yield weight, lines
