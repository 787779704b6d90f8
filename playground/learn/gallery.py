"""Real engine bugs, as recorded by scripts/record_gallery.py. No engine is needed to see them."""

import json
from collections.abc import Callable
from functools import cache
from typing import TypedDict

from playground.analysis.compare import first_conflict
from playground.model.assets import ASSETS
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.model.trace import Trace

FILE = ASSETS / "gallery.jsonl"


class Entry(TypedDict):
    id: str
    fault: str
    trace: Trace


@cache
def recorded() -> dict[str, Entry]:
    entries = map(json.loads, FILE.read_text("utf-8").splitlines())
    return {entry["id"]: entry for entry in entries}


def listing() -> list[dict[str, object]]:
    return [
        {
            "id": name,
            "fault": entry["fault"],
            "format": entry["trace"]["format"],
            **entry["trace"]["engine"],
        }
        for name, entry in recorded().items()
    ]


def exhibit(name: str, trace_source: Callable[[str, Settings], Trace]) -> dict[str, object]:
    """The engine's run beside ours, and the step of the engine's at which it goes wrong."""
    if name not in recorded():
        raise InputError(f"The gallery has no entry {name!r}.")
    theirs = recorded()[name]["trace"]
    ours = trace_source(json.dumps(theirs), Settings(reparse=True))
    finding = theirs["findings"][theirs.get("leading_finding") or 0]
    return {
        "left": theirs,
        "right": ours,
        "conflict": first_conflict(theirs, ours),
        "finding": finding,
    }
