"""Print a run as a standalone pytest file, a bug report, a case for `check`, or a trace."""

import argparse
import sys

from playground.cli.options import add_shared_options, read_input
from playground.cli.output import print_notes
from playground.cli.status import of_traces
from playground.exports import KINDS, export
from playground.service.runs import trace_source


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="changes nothing")
    parser.add_argument("--as", dest="kind", choices=KINDS, required=True, help="what to print")


def run(args: argparse.Namespace) -> int:
    trace = trace_source(*read_input(args))
    print_notes(trace["notes"])
    # It is a file, so it is UTF-8 whatever the console's encoding.
    sys.stdout.buffer.write(export(trace, args.kind)[1].encode())
    return of_traces(trace)
