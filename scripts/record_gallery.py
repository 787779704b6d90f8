"""Record the gallery of bugs from the installed engines, or only from those that are named."""

import json
import sys
from pathlib import Path
from typing import Any

from playground.learn.gallery import FILE, recorded
from playground.model.settings import Settings
from playground.model.trace import Trace
from playground.service.runs import trace_source

CASES = Path(__file__).parents[1] / "tests" / "cases" / "engine-faults.jsonl"


def cases() -> list[dict[str, Any]]:
    return [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]


def settings_of(case: dict[str, Any]) -> Settings:
    return Settings(
        format=case["format"],
        tools=json.dumps(case["tools"]),
        starts_in_reasoning=case["starts_in_reasoning"],
        engine=case["engine"],
        tool_parser=case["tool_parser"],
        reasoning_parser=case["reasoning_parser"] or "none",
    )


def record(case: dict[str, Any]) -> Trace:
    return trace_source(json.dumps(case["chunks"]), settings_of(case), lines=False)


if __name__ == "__main__":
    entries = [
        {"id": case["id"], "fault": case["fault"], "trace": record(case)}
        if case["engine"] in sys.argv[1:] or not sys.argv[1:]
        else recorded()[case["id"]]
        for case in cases()
    ]
    FILE.write_text(
        "".join(json.dumps(entry, separators=(",", ":")) + "\n" for entry in entries), "utf-8"
    )
