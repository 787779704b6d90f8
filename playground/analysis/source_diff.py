"""What changed between two releases, in the part of the source that a run went through."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from pathlib import PurePosixPath
from typing import NamedTuple, TypedDict

from playground.model.source import functions_that_ran
from playground.model.trace import Trace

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

    def ran(self) -> dict[str | None, set[int]]:
        lines: dict[str | None, set[int]] = defaultdict(set)
        for places in self.trace.get("lines", ()):
            for file, line in places:
                lines[file].add(line)
        return lines


def source_diff(before: Side, after: Side) -> tuple[list[FileDiff], bool]:
    """The hunks with a line that ran in either, likeliest file first, and whether that is all."""
    ran, diffs, room = (before.ran(), after.ran()), [], MAX_LINES
    for old, new in _pairs(before, after):
        a, b = ((name and side.read(name)) or "" for side, name in ((before, old), (after, new)))
        lines = list(_hunks(a.splitlines(), b.splitlines(), ran[0][old], ran[1][new]))
        if lines:
            diffs.append(FileDiff(before=old, after=new, lines=lines[:room]))
        room -= len(lines)
        if room <= 0:
            return diffs, False
    return diffs, True


def _pairs(before: Side, after: Side) -> list[tuple[str | None, str | None]]:
    """Each file that ran, with itself in the other release, to which it may have moved."""
    old = [(file, _maybe_twin(file, after)) for file in before.files()]
    new = [(_maybe_twin(file, before), file) for file in after.files()]
    is_old_wrong = before.trace["verdict"] != "sound"
    pairs = list(dict.fromkeys([*old, *new] if is_old_wrong else [*new, *old]))
    return sorted(pairs, key=lambda pair: None in pair)


def _maybe_twin(file: str, other: Side) -> str | None:
    if other.read(file) is not None:
        return file
    name = PurePosixPath(file).name
    return next((each for each in other.files() if PurePosixPath(each).name == name), None)


def _hunks(a: list[str], b: list[str], ran_a: set[int], ran_b: set[int]) -> Iterator[str]:
    for group in SequenceMatcher(None, a, b).get_grouped_opcodes(_CONTEXT) if a != b else ():
        if not any(
            ran_a.intersection(range(i1 + 1, i2 + 1)) or ran_b.intersection(range(j1 + 1, j2 + 1))
            for kind, i1, i2, j1, j2 in group
            if kind != "equal"
        ):
            continue
        (_, i, _, j, _), (_, _, end_a, _, end_b) = group[0], group[-1]
        yield f"@@ -{i + (end_a > i)},{end_a - i} +{j + (end_b > j)},{end_b - j} @@"
        for kind, i1, i2, j1, j2 in group:
            yield from (f"{' ' if kind == 'equal' else '-'}{line}" for line in a[i1:i2])
            yield from (f"+{line}" for line in b[j1:j2] if kind != "equal")
