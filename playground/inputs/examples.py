"""The examples that the page offers, read from one JSON file for each format."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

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
        if name in files
        for entry in _read(files[name])
    ]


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
