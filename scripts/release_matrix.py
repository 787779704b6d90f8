"""Runs a plain call in every format through every release, for the tables in docs/releases.md.

    python -m scripts.release_matrix [ENGINE...]

Only the named engines' tables are rewritten. It installs each release, which takes some gigabytes.
"""

import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import parsers
from playground.engines import registry
from playground.engines.host.pool import POOL
from playground.model.engine import Engine
from playground.model.errors import EngineError, InputError, MissingParserError
from playground.model.settings import Settings
from playground.service.runs import trace_source

PAGE = Path(__file__).parents[1] / "docs" / "releases.md"
SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "tide", "parameters": SCHEMA}}]
CALL = {"type": "function", "function": {"name": "tide", "arguments": '{"port": "Brest"}'}}
# An engine that starts a server for each run gets only these.
FEW_FORMATS = ("hermes", "qwen3_coder", "harmony")
HEADER = "| Releases | Formats | Faulty | Unchecked |\n|---|--:|---|---|"


def verdict(engine: Engine, format: str) -> str | None:
    text = parsers.write(format, tool_calls=[CALL])
    settings = Settings(format, json.dumps(TOOLS), raw=True, engine=engine.key)
    try:
        found = trace_source(text, settings, inspect=False)["verdict"]
    except MissingParserError:
        return None
    except (EngineError, InputError) as error:
        found = f"unchecked ({error})"
    if found not in ("sound", "faulty"):
        print(f"  {engine.key} {format}: {found}", file=sys.stderr)
    return found.split()[0].replace("failed", "faulty")


def without_folders(sentence: str) -> str:
    return re.sub(r"\S*/", "", sentence)


def cells(engine: Engine) -> str:
    try:
        list(engine.install())
    except EngineError as error:
        return f"0 | | {without_folders(str(error).replace(engine.label, 'it'))}"
    formats = engine.status()["formats"]
    if not engine.capabilities.internals:
        formats = [format for format in formats if format in FEW_FORMATS]
    verdicts = {format: found for format in formats if (found := verdict(engine, format))}
    POOL.end(engine.key)
    names = [
        ", ".join(f"`{format}`" for format in sorted(verdicts) if verdicts[format] == wanted)
        for wanted in ("faulty", "unchecked")
    ]
    row = " | ".join([str(len(verdicts)), *names])
    print(engine.key, row, file=sys.stderr)
    return row


def table(name: str) -> str:
    versions = registry.get(name).releases()
    with ThreadPoolExecutor(2) as threads:
        rows = list(threads.map(cells, (registry.get(f"{name}@{each}") for each in versions)))
    lines = [HEADER]
    for row, alike in groupby(zip(versions, rows, strict=True), lambda pair: pair[1]):
        span = [version for version, _ in alike]
        lines.append(f"| {' to '.join(dict.fromkeys([span[0], span[-1]]))} | {row} |")
    return "\n".join(lines)


def main(names: list[str]) -> None:
    for name in names or [key for key in registry.KEYS if registry.get(key).capabilities.releases]:
        rows = table(name)
        place = rf"(?m)(^### {re.escape(registry.get(name).title)}\n\n)(?:\|.*\n)*"
        text = PAGE.read_text(encoding="utf-8")
        PAGE.write_text(re.sub(place, lambda found, new=rows: f"{found[1]}{new}\n", text), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
