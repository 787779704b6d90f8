"""Run one output through every installed engine, and print a verdict for each."""

import argparse
import sys
from contextlib import closing

from playground.cli.options import add_shared_options, read_request
from playground.cli.output import print_json, print_notes
from playground.cli.progress import progress_line
from playground.cli.tables import Column, Table
from playground.inputs.reports.reader import maybe_report
from playground.service import operations
from playground.service.replies import Verdict
from playground.service.sources import notes_on_the_input
from playground.service.verdicts import engines_to_judge

_NOT_AS_REPORTED = (
    "Each engine runs with its usual parsers, and maybe not in the reporter's release, so a sound "
    "verdict does not clear the report."
)


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="print a JSON list, with every finding")


def run(args: argparse.Namespace) -> None:
    request = read_request(args)
    if not request.settings.raw and maybe_report(request.source):
        print_notes([*notes_on_the_input(request.source, request.settings), _NOT_AS_REPORTED])
    keys = [engine.key for engine in engines_to_judge(request.settings)]
    table = _table(keys)
    found: dict[str, Verdict] = {}
    with progress_line() as line, closing(operations.JUDGE(request)) as replies:
        task = line.add_task("", total=None)
        for reply in replies:
            line.update(task, description=_describe(reply["running"]))
            if not (verdict := reply.get("verdict")):
                continue
            if not args.json:
                line.stop()  # The row takes the line's place on the screen.
                _print_row(table, verdict, is_first=not found)
                line.start()
            found[verdict["engine"]] = verdict
    if args.json:
        print_json([found[key] for key in keys])


def _table(keys: list[str]) -> Table:
    return Table(
        [
            Column("engine", width=max(map(len, keys)), style="bold"),
            Column("version", width=10),
            Column("verdict", width=len("unsupported")),
            Column("summary", share=1),
        ]
    )


def _print_row(table: Table, verdict: Verdict, *, is_first: bool) -> None:
    if is_first:
        table.print_header()
    table.print_rows(
        [[verdict["engine"], verdict["version"] or "", verdict["verdict"], verdict["summary"]]]
    )
    sys.stdout.flush()


def _describe(running: dict[str, float | None]) -> str:
    return ", ".join(
        f"{engine} {'starting' if done is None else f'{done:.0%}'}"
        for engine, done in running.items()
    )
