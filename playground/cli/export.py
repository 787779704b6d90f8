"""Print a run as a standalone pytest file, a bug report, a case for `check`, or a trace."""

import argparse
import sys

from playground.cli.options import add_shared_options, read_request
from playground.cli.output import print_notes
from playground.cli.status import of_failures
from playground.exports import KINDS
from playground.model.errors import InputError
from playground.service import operations
from playground.service.requests import ExportRequest


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="changes nothing")
    parser.add_argument("--as", dest="kind", choices=KINDS, required=True, help="what to print")


def run(args: argparse.Namespace) -> int:
    (reply,) = operations.EXPORT(ExportRequest(*read_request(args), args.kind))
    print_notes(reply["notes"])
    if "error" in reply["file"]:
        raise InputError(reply["file"]["error"])
    # It is a file, so it is UTF-8 whatever the console's encoding.
    sys.stdout.buffer.write(reply["file"]["text"].encode())
    return of_failures(reply["failure"])
