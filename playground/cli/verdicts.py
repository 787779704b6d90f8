"""Run one output through every installed engine, and print a verdict for each."""

import argparse

from playground.cli.options import add_shared_options, read_input
from playground.cli.output import print_json
from playground.cli.tables import Column, print_table
from playground.service.investigations import verdicts


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="print a JSON list, with every finding")


def run(args: argparse.Namespace) -> None:
    found = list(verdicts(*read_input(args)))
    if args.json:
        print_json(found)
        return
    columns = [
        Column("engine", width=len("transformers"), style="bold"),
        Column("version", width=10),
        Column("verdict", width=len("unsupported")),
        Column("first finding", share=1),
    ]
    print_table(
        columns, ([v["engine"], v["version"] or "", v["verdict"], v["summary"]] for v in found)
    )
