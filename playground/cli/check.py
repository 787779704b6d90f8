"""Replay a file of cases, and list those that do not give their expected result."""

import argparse

from playground.cli.options import add_shared_options, read_request
from playground.cli.output import print_json
from playground.cli.progress import progress_bar
from playground.cli.status import DONE, FOUND_A_FAULT
from playground.cli.tables import Column, print_table
from playground.model.errors import InputError
from playground.service import operations
from playground.service.requests import CheckRequest


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(
        parser, file_help="the cases", json_help="print the counts and failures as JSON"
    )
    parser.add_argument(
        "--inside-markers",
        action="store_true",
        help="on a real engine, also cut inside single-token markers, which no server does",
    )


def run(args: argparse.Namespace) -> int:
    cases, request = [], CheckRequest(*read_request(args), args.inside_markers)
    with progress_bar() as bar:
        task = bar.add_task("Checking", total=None)
        for case in operations.CHECK(request):
            cases.append(case)
            bar.update(task, completed=len(cases), total=case["total"])
    if not cases:
        raise InputError(f"{args.file!r} holds no cases.")
    failures = [
        {"line": case["line"], "id": case["id"], "problem": case["problem"]}
        for case in cases
        if case["problem"]
    ]
    passed = len(cases) - len(failures)
    if args.json:
        print_json({"passed": passed, "failed": len(failures), "failures": failures})
    else:
        columns = [
            Column("where", width=len(f"line {cases[-1]['line']}")),
            Column("case", share=1, style="bold"),
            Column("problem", share=3),
        ]
        rows = ([f"line {c['line']}", c["id"], c["problem"]] for c in cases if c["problem"])
        print_table(columns, rows)
        print(f"{passed} passed, {len(failures)} failed")
    return FOUND_A_FAULT if failures else DONE
