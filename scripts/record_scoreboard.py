"""Audit the installed engines, and store the columns of the Learn tab's scoreboard."""

import argparse
import json
from datetime import UTC, datetime

from playground.engines import registry
from playground.learn import scoreboard
from playground.model.engine import Engine
from playground.model.errors import EngineError, InputError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.audit_reports import FormatReport, GroupReport
from playground.service.requests import AuditRequest
from playground.service.runs import trace_source


def record(engine: Engine, request: AuditRequest) -> None:
    cells, groups = {}, {}
    for reply in operations.AUDIT(request):
        if "report" in reply:
            report = reply["report"]["summary"]
            cells[report["format"]] = _cell(report)
            groups[report["format"]] = [_group(engine, group) for group in report["failures"]]
            print(f"{engine.key} {report['format']}: {report['passed']} passed", flush=True)
    column: scoreboard.Column = {
        "engine": engine.key,
        "title": engine.title,
        "version": engine.inventory()["version"],
        "date": datetime.now(UTC).date().isoformat(),
        "seed": request.seed,
        "cases": request.cases,
        "cells": cells,
    }
    scoreboard.store(column, {name: found for name, found in groups.items() if found})


def _cell(report: FormatReport) -> scoreboard.Cell:
    reasons = report["reasons"]
    return {
        "passed": report["passed"],
        "failed": report["failed"],
        "unchecked": report["unchecked"] + report["unsupported"],
        "reason": max(reasons, key=reasons.__getitem__, default=None),
    }


def _group(engine: Engine, group: GroupReport) -> scoreboard.Group:
    """Its small case runs again, since an audit does not watch the parser's state."""
    case = group["case"]
    settings = Settings(
        format=str(case["format"]),
        tools=json.dumps(case["tools"]),
        starts_in_reasoning=case["starts_in_reasoning"],
        engine=engine.key,
    )
    trace = trace_source(json.dumps(case["chunks"]), settings, lines=False)
    return {
        "cause": group["cause"],
        "count": group["count"],
        "message": group["message"],
        "trace": trace,
    }


def main() -> None:
    usual = AuditRequest(Settings())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*", help="default: all that are installed")
    parser.add_argument("--cases", type=int, default=usual.cases, help="for each format")
    parser.add_argument("--seed", type=int, default=usual.seed)
    parser.add_argument(
        "--shrink", type=float, default=usual.shrink_seconds, help="seconds for each format"
    )
    args = parser.parse_args()
    asked = usual._replace(cases=args.cases, seed=args.seed, shrink_seconds=args.shrink)
    try:
        for engine in [*map(registry.get, args.engines)] or registry.all_engines():
            if args.engines or engine.status()["installed"]:
                record(engine, asked._replace(settings=Settings(engine=engine.key)))
            else:
                print(f"{engine.key} is not installed, so its column stays as it is.")
    except (InputError, EngineError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
