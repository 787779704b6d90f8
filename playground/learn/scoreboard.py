"""Audits of every format by engine, as scripts/record_scoreboard.py stored them.

No engine is needed to see them, or to step through their failures.
"""

import gzip
import json
from collections.abc import Container, Iterable
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

from playground.model.assets import ASSETS
from playground.model.errors import InputError
from playground.model.trace import Trace

FOLDER = ASSETS / "scoreboard"
# It ends the key of a column in which a server runs our plugin.
_PLUGIN = "-plugin"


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


class Cost(TypedDict):
    """Microseconds of CPU for a chunk, inside a server. A parser that did not run has none."""

    stock: float | None
    plugin: float | None


def plugin_key(engine: str) -> str:
    return engine + _PLUGIN


def engine_of(key: str) -> str:
    return key.removesuffix(_PLUGIN)


def keys(engines: Iterable[str], servers: Container[str]) -> list[str]:
    """Of the columns. Each of `servers` has its plugin's beside its own."""
    return [key for each in engines for key in [each, plugin_key(each)][: 1 + (each in servers)]]


def costs_file(engine: str) -> Path:
    return FOLDER / f"{engine}-costs.json"


def costs_of(engine: str) -> dict[str, Cost]:
    file = costs_file(engine)
    return dict(json.loads(file.read_text("utf-8"))) if file.is_file() else {}


def store_costs(engine: str, costs: dict[str, Cost]) -> None:
    lines = (f"{json.dumps(name)}: {json.dumps(cost)}" for name, cost in costs.items())
    costs_file(engine).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def column_file(engine: str) -> Path:
    return FOLDER / f"{engine}.json"


def groups_file(engine: str) -> Path:
    return FOLDER / f"{engine}-groups.json.gz"


def columns(engines: Iterable[str]) -> list[Column]:
    """Those that have been recorded, of these engines and of our plugin in them."""
    names = list(engines)
    files = map(column_file, keys(names, names))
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
