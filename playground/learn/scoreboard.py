"""Audits of every format by engine, as scripts/record_scoreboard.py stored them.

No engine is needed to see them, or to step through their failures.
"""

import gzip
import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

from playground.model.assets import ASSETS
from playground.model.errors import InputError
from playground.model.trace import Trace

FOLDER = ASSETS / "scoreboard"


class Cell(TypedDict):
    passed: int
    failed: int
    # Cases with no verdict, and the commonest reason.
    unchecked: int
    reason: str | None


class Column(TypedDict):
    engine: str
    title: str
    version: str
    date: str
    seed: int
    # For each format.
    cases: int
    # Only for the formats that the engine reads.
    cells: dict[str, Cell]


class Group(TypedDict):
    cause: str
    count: int
    message: str
    trace: Trace


def column_file(engine: str) -> Path:
    return FOLDER / f"{engine}.json"


def groups_file(engine: str) -> Path:
    return FOLDER / f"{engine}-groups.json.gz"


def columns(engines: Iterable[str]) -> list[Column]:
    """Of those engines that have been recorded."""
    files = map(column_file, engines)
    return [json.loads(file.read_text("utf-8")) for file in files if file.is_file()]


def groups_of(cell: str, engines: Iterable[str]) -> list[Group]:
    """`cell` is `ENGINE/FORMAT`."""
    engine, _, format = cell.partition("/")
    if not any(c["engine"] == engine and format in c["cells"] for c in columns(engines)):
        raise InputError(f"The scoreboard has no cell {cell!r}.")
    return _groups(engine).get(format, [])


# A column's traces take some megabytes.
@lru_cache(maxsize=1)
def _groups(engine: str) -> dict[str, list[Group]]:
    return dict(json.loads(gzip.decompress(groups_file(engine).read_bytes())))


def store(column: Column, groups: dict[str, list[Group]]) -> None:
    """A format has a line of its own, so that a new recording shows what changed."""
    FOLDER.mkdir(exist_ok=True)
    head = json.dumps({key: value for key, value in column.items() if key != "cells"})
    cells = (f"{json.dumps(name)}: {json.dumps(cell)}" for name, cell in column["cells"].items())
    text = head[:-1] + ', "cells": {\n' + ",\n".join(cells) + "\n}}\n"
    packed = gzip.compress(json.dumps(groups, separators=(",", ":")).encode(), mtime=0)
    groups_file(column["engine"]).write_bytes(packed)
    column_file(column["engine"]).write_text(text, "utf-8")
    _groups.cache_clear()
