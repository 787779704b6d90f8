"""Run two engines, formats or chunkings on one output, and print where they first conflict."""

import argparse
from dataclasses import replace

from playground.analysis.verdict import ALL_CLEAR, summary_of
from playground.cli.options import add_shared_options, read_format, read_request
from playground.cli.output import print_json, print_notes, visible
from playground.cli.status import of_failures
from playground.engines import registry
from playground.model.errors import InputError
from playground.service import operations
from playground.service.replies import Comparison
from playground.service.requests import CompareRequest


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="print both traces and the conflict as JSON")
    parser.add_argument("--with-engine", choices=registry.KEYS, help="the right side's engine")
    parser.add_argument("--with-format", help="the right side's format")
    parser.add_argument("--with-chunking", help="the right side's chunking")


def run(args: argparse.Namespace) -> int:
    if not (args.with_engine or args.with_format or args.with_chunking):
        raise InputError(
            "Say what to compare with: --with-engine, --with-format or --with-chunking."
        )
    source, left = read_request(args)
    right = replace(
        left,
        engine=args.with_engine or left.engine,
        format=read_format(args.with_format) if args.with_format else left.format,
        chunking=args.with_chunking or left.chunking,
    )
    if (right.engine, right.format) != (left.engine, left.format):
        right = replace(right, tool_parser=None, reasoning_parser=None)
    comparison = operations.COMPARE(CompareRequest(source, left, right))
    print_notes(dict.fromkeys(comparison["left"]["notes"] + comparison["right"]["notes"]))
    if args.json:
        print_json(comparison, compact=True)
    else:
        for line in [*_summary_lines(comparison), *_conflict_lines(comparison)]:
            print(visible(line))
    return of_failures(comparison["left"].get("failure"), comparison["right"].get("failure"))


def _summary_lines(comparison: Comparison) -> list[str]:
    left, right = summary_of(comparison["left"]), summary_of(comparison["right"])
    if left != right:
        return [f"Left: {left}", f"Right: {right}", ""]
    return [] if left == ALL_CLEAR else [f"Both: {left}", ""]


def _conflict_lines(comparison: Comparison) -> list[str]:
    if not (conflict := comparison["conflict"]):
        return ["They never conflict."]
    a, b = (step + 1 for step in conflict["steps"])
    place = f"They conflict at offset {conflict['offset']} (left step {a}, right step {b})."
    return [place, conflict["message"]]
