"""Parse a model's output in one piece and print the message as JSON."""

import argparse

from playground.cli.options import add_shared_options, read_request
from playground.cli.output import print_json, print_notes
from playground.service import operations


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="changes nothing: the message is always JSON")


def run(args: argparse.Namespace) -> None:
    reply = operations.PARSE(read_request(args))
    print_notes(reply["notes"])
    print_json(reply["message"])
