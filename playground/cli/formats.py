"""List the formats that --format accepts."""

import argparse

from parsers.inspection import all_formats
from playground.cli.output import print_json
from playground.cli.tables import Column, print_table

_FIELDS = ("name", "aliases", "models", "summary", "starts_in_reasoning")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a JSON list, not a table")


def run(args: argparse.Namespace) -> None:
    formats = all_formats()
    if args.json:
        print_json([{field: getattr(entry, field) for field in _FIELDS} for entry in formats])
        return
    columns = [
        Column("format", width=max(len(entry.name) for entry in formats), style="bold"),
        Column("aliases", share=2),
        Column("models", share=2),
        Column("summary", share=3),
    ]
    print_table(columns, ([f.name, list(f.aliases), f.models, f.summary] for f in formats))
