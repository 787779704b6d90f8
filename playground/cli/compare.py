"""Run two engines, formats or chunkings on one output, and print where they first conflict."""

import argparse
from dataclasses import replace

from playground.analysis.verdict import ALL_CLEAR, summary_of
from playground.cli.engine_options import add_other_side, has_other_side, other_side
from playground.cli.options import add_shared_options, read_format, read_request
from playground.cli.output import print_json, print_notes, visible
from playground.cli.status import of_failures
from playground.model.errors import InputError
from playground.model.settings import DEFAULT_ENGINE
from playground.model.trace import Trace, engine_words
from playground.service import operations
from playground.service.replies import Comparison
from playground.service.requests import CompareRequest


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="print both traces and the conflict as JSON")
    add_other_side(parser, "--with-engine", "the right side's engine")
    parser.add_argument("--with-format", help="the right side's format")
    parser.add_argument("--with-chunking", help="the right side's chunking")


def run(args: argparse.Namespace) -> int:
    if not (has_other_side(args) or args.with_format or args.with_chunking):
        raise InputError(
            "Say what to compare with: --with-engine, --with-format or --with-chunking."
        )
    source, left = read_request(args)
    format = read_format(args.with_format) if args.with_format else left.format
    right = replace(left, format=format, chunking=args.with_chunking or left.chunking)
    if format != left.format:
        right = replace(right, tool_parser=None, reasoning_parser=None)
    comparison = operations.COMPARE(CompareRequest(source, left, other_side(args, right)))
    print_notes(dict.fromkeys(comparison["left"]["notes"] + comparison["right"]["notes"]))
    if args.json:
        print_json(comparison, compact=True)
    else:
        for line in [*_side_lines(comparison), *_conflict_lines(comparison)]:
            print(visible(line))
    return of_failures(comparison["left"].get("failure"), comparison["right"].get("failure"))


def _side_lines(comparison: Comparison) -> list[str]:
    sides = comparison["left"], comparison["right"]
    names, (left, right) = list(map(_name, sides)), map(summary_of, sides)
    lines = [f"Left is {names[0]}.", f"Right is {names[1]}.", ""]
    if all(trace["engine"]["name"] == DEFAULT_ENGINE for trace in sides):
        lines = []
    elif names[0] == names[1]:
        lines = [f"Both sides are {names[0]}.", ""]
    if left != right:
        return [*lines, f"Left: {left}", f"Right: {right}", ""]
    return lines if left == ALL_CLEAR else [*lines, f"Both: {left}", ""]


def _name(trace: Trace) -> str:
    return f"{engine_words(trace['engine'])}, reading {trace['format']} cut as {trace['chunking']}"


def _conflict_lines(comparison: Comparison) -> list[str]:
    if not (conflict := comparison["conflict"]):
        return ["They never conflict."]
    a, b = (step + 1 for step in conflict["steps"])
    place = f"They conflict at offset {conflict['offset']} (left step {a}, right step {b})."
    return [place, conflict["message"]]
