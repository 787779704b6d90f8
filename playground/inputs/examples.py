"""The examples that the page offers, from a format's own JSON file or else from its writer."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from parsers import write
from parsers.inspection import all_formats
from playground.model.assets import ASSETS
from playground.model.settings import Settings

_OPENING_FORMAT = "pythonic"


@dataclass(frozen=True)
class Example:
    """An input, its settings, and a note on what to watch for."""

    id: str
    format: str  # The settings may leave it to detection.
    title: str
    kind: Literal["sound", "broken", "truncated"]
    note: str
    source: str
    settings: Settings
    recorded_from: str | None = None  # The real model that wrote it, one chunk a token.


def load_examples() -> list[Example]:
    """Every example. The page opens on the first."""
    tools = _read(ASSETS / "example-tools.json")
    order = dict.fromkeys([_OPENING_FORMAT, *(each.name for each in all_formats())])
    files = {path.stem: path for path in (ASSETS / "examples").glob("*.json")}
    return [
        _example(name, entry, tools)
        for name in order
        for entry in (_read(files[name]) if name in files else _written_entries(name))
    ]


def _written_entries(format_name: str) -> list[dict[str, object]]:
    """One of each kind, so that a new format has examples before anyone has made it any."""

    def call(**arguments: object) -> str:
        return write(format_name, tool_calls=[{"name": "find_trains", "arguments": arguments}])

    sound = call(to="Lyon", seats=2)
    entries: list[dict[str, object]] = [
        {
            "id": "sound",
            "title": "One call",
            "kind": "sound",
            "note": "This is how the format's definition writes a call.",
            "text": sound,
        },
        {
            "id": "missing-argument",
            "title": "A required argument is missing",
            "kind": "broken",
            "note": "The call parses, but the tool's schema requires a destination.",
            "text": call(seats=2),
        },
        {
            "id": "cut-off",
            "title": "Cut off inside a string",
            "kind": "truncated",
            "note": "The output reaches the token limit, so the call is left unfinished.",
            "text": sound[: sound.index("Lyon") + 2],
            "finish_reason": "length",
        },
    ]
    return [entry | {"tools": ["find_trains"]} for entry in entries]


def _read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _example(
    format_name: str, entry: Mapping[str, Any], tools: Mapping[str, Mapping[str, object]]
) -> Example:
    offered = [
        {"type": "function", "function": {"name": name, **tools[name]}}
        for name in entry.get("tools", ())
    ]
    settings = Settings(
        format=entry.get("format", format_name),
        tools=json.dumps(offered, indent=2) if offered else None,
        starts_in_reasoning=entry.get("starts_in_reasoning"),
        finish_reason=entry.get("finish_reason"),
        chunking=entry.get("chunking"),
    )
    source = json.dumps(entry["chunks"], ensure_ascii=False) if "chunks" in entry else entry["text"]
    identifier = f"{format_name}/{entry['id']}"
    return Example(
        identifier,
        format_name,
        entry["title"],
        entry["kind"],
        entry["note"],
        source,
        settings,
        entry.get("recorded_from"),
    )
