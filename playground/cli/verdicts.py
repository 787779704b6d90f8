"""Run one output through every installed engine, and print a verdict for each."""

import argparse

from playground.cli.options import add_shared_options, read_request
from playground.cli.output import print_json
from playground.cli.tables import Column, print_table
from playground.service import operations


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="print a JSON list, with every finding")


def run(args: argparse.Namespace) -> None:
    found = [reply["verdict"] for reply in operations.VERDICTS(read_request(args))]
    if args.json:
        print_json(found)
        return
    columns = [
        Column("engine", width=max(len(each["engine"]) for each in found), style="bold"),
        Column("version", width=10),
        Column("verdict", width=len("unsupported")),
        Column("summary", share=1),
    ]
    print_table(
        columns, ([v["engine"], v["version"] or "", v["verdict"], v["summary"]] for v in found)
    )
