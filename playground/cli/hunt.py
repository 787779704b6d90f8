"""Search for a chunking whose streamed result differs from the non-streaming one."""

import argparse
import json
from dataclasses import asdict

from playground.analysis.hunt import Report
from playground.cli.options import add_shared_options, read_request
from playground.cli.output import print_json, print_notes, visible
from playground.cli.progress import progress_bar
from playground.cli.status import DONE, ENGINE_FAILED, FOUND_A_FAULT
from playground.engines.host.config import DEFAULT_TIMEOUT
from playground.service import operations
from playground.service.requests import HuntRequest


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="print the report as JSON, with `found` and `chunks`")
    parser.add_argument(
        "--budget",
        type=float,
        metavar="SECONDS",
        help=f"default: --timeout, or {DEFAULT_TIMEOUT:g}",
    )
    parser.add_argument(
        "--inside-markers",
        action="store_true",
        help="also cut inside single-token markers, which no real server does",
    )


def run(args: argparse.Namespace) -> int:
    budget = next(each for each in (args.budget, args.timeout, DEFAULT_TIMEOUT) if each is not None)
    request = HuntRequest(*read_request(args), float(budget), args.inside_markers)
    with progress_bar() as bar:
        task = bar.add_task("Hunting", total=request.budget)
        for reply in operations.HUNT(request):
            report = reply["report"]
            tried = sum(report.tried.values())
            bar.update(
                task, completed=report.seconds, description=f"{report.phase}: {tried:,} tried"
            )
    print_notes(report.notes)
    if args.json:
        print_json(asdict(report))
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
