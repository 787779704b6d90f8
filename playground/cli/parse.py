"""Parse a model's output in one piece and print the message as JSON."""

import argparse

from playground.cli.options import add_shared_options, read_input
from playground.cli.output import print_json, print_notes
from playground.service.runs import parse_source


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="changes nothing: the message is always JSON")


def run(args: argparse.Namespace) -> None:
    message, notes = parse_source(*read_input(args))
    print_notes(notes)
    print_json(message)
