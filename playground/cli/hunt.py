"""Search for a chunking whose streamed result differs from the non-streaming one."""

import argparse
import json
import sys

from rich.console import Console
from rich.progress import Progress

from playground.analysis.hunt import Report
from playground.cli.options import add_shared_options, read_input
from playground.cli.output import print_json, print_notes, visible
from playground.cli.status import DONE, ENGINE_FAILED, FOUND_A_FAULT
from playground.service.investigations import HUNT_SECONDS, hunt_source


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="print the report as JSON, with `found` and `chunks`")
    parser.add_argument(
        "--budget", type=float, metavar="SECONDS", help=f"default: --timeout, or {HUNT_SECONDS:g}"
    )
    parser.add_argument(
        "--inside-markers",
        action="store_true",
        help="also cut inside single-token markers, which no real server does",
    )


def run(args: argparse.Namespace) -> int:
    budget = next(each for each in (args.budget, args.timeout, HUNT_SECONDS) if each is not None)
    reports = hunt_source(*read_input(args), budget=budget, inside_markers=args.inside_markers)
    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Hunting", total=budget)
        for report in reports:
            tried = sum(report.tried.values())
            bar.update(
                task, completed=report.seconds, description=f"{report.phase}: {tried:,} tried"
            )
    print_notes(report.notes)
    if args.json:
        print_json(report.to_dict())
    else:
        print("\n".join(map(visible, _lines(report))))
    return ENGINE_FAILED if report.failed else FOUND_A_FAULT if report.found else DONE


def _lines(report: Report) -> list[str]:
    if not report.found:
        return [report.message]
    return [
        report.message,
        f"Chunks: {json.dumps(report.chunks, ensure_ascii=False)}",
        *["Synthetic: it cuts inside a single-token marker."] * report.synthetic,
        *["The time ran out, so fewer cuts may also do."]
        * (report.out_of_time and not report.failed),
        f"Step through it with: --chunking {report.chunking}",
    ]
