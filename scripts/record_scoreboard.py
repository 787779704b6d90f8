"""Audit the installed engines, and store the columns of the Learn tab's scoreboard."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime

from playground.engines import registry
from playground.learn import scoreboard
from playground.model.adapter import PLUGIN_PREFIX
from playground.model.engine import Engine
from playground.model.errors import EngineError, InputError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.audit_reports import FormatReport, GroupReport
from playground.service.requests import AuditRequest
from playground.service.runs import trace_source
from scripts.chunk_costs import record_costs, served_formats, with_plugin


def record(engine: Engine, request: AuditRequest) -> None:
    _store(engine, engine.key, engine.title, [request])


def record_plugin(engine: Engine, request: AuditRequest) -> None:
    """Each format has a parser of its own, and so an audit of its own."""
    requests = [
        request._replace(settings=replace(request.settings, tool_parser=PLUGIN_PREFIX + name))
        for name in served_formats(engine)
    ]
    with with_plugin(engine):
        _store(engine, scoreboard.plugin_key(engine.key), f"{engine.title} + plugin", requests)


def _store(engine: Engine, key: str, title: str, requests: list[AuditRequest]) -> None:
    cells, groups = {}, {}
    for settings, report in _reports(requests):
        cells[report["format"]] = _cell(report)
        groups[report["format"]] = [_group(settings, group) for group in report["failures"]]
        print(f"{key} {report['format']}: {report['passed']} passed", flush=True)
    column: scoreboard.Column = {
        "engine": key,
        "title": title,
        "version": engine.inventory()["version"],
        "date": datetime.now(UTC).date().isoformat(),
        "seed": requests[0].seed,
        "cases": requests[0].cases,
        "cells": cells,
    }
    scoreboard.store(column, {name: found for name, found in groups.items() if found})


def _reports(requests: list[AuditRequest]) -> Iterator[tuple[Settings, FormatReport]]:
    for request in requests:
        for reply in operations.AUDIT(request):
            if "report" in reply:
                yield request.settings, reply["report"]["summary"]


def _cell(report: FormatReport) -> scoreboard.Cell:
    reasons = report["reasons"]
    return {
        "passed": report["passed"],
        "failed": report["failed"],
        "unchecked": report["unchecked"] + report["unsupported"],
        "reason": max(reasons, key=reasons.__getitem__, default=None),
    }


def _group(audited: Settings, group: GroupReport) -> scoreboard.Group:
    """Its small case runs again, since an audit does not watch the parser's state."""
    case = group["case"]
    settings = replace(
        audited,
        format=str(case["format"]),
        tools=json.dumps(case["tools"]),
        starts_in_reasoning=case["starts_in_reasoning"],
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
    parser.add_argument("columns", nargs="*", help="as vllm or vllm-plugin; default: all installed")
    parser.add_argument("--cases", type=int, default=usual.cases, help="for each format")
    parser.add_argument("--seed", type=int, default=usual.seed)
    parser.add_argument(
        "--shrink", type=float, default=usual.shrink_seconds, help="seconds for each format"
    )
    parser.add_argument("--costs", action="store_true", help="only time a chunk in each server")
    args = parser.parse_args()
    asked = usual._replace(cases=args.cases, seed=args.seed, shrink_seconds=args.shrink)
    servers = [each.key for each in map(registry.get, registry.KEYS) if each.capabilities.plugins]
    try:
        for key in args.columns or scoreboard.keys(registry.KEYS, servers):
            engine = registry.get(scoreboard.engine_of(key))
            is_plugin = key != engine.key
            if not (args.columns or engine.status()["installed"]):
                print(f"{engine.key} is not installed, so the column {key} stays as it is.")
                continue
            if not args.costs:
                request = asked._replace(settings=Settings(engine=engine.key))
                (record_plugin if is_plugin else record)(engine, request)
            if is_plugin:
                record_costs(engine)
    except (InputError, EngineError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
