"""List the formats that --format accepts, or print the definition of one."""

import argparse
import codecs
import sys

from parsers.inspection import all_formats, definition_of, definition_schema, definition_text
from playground.cli.output import print_json
from playground.cli.tables import Column, print_table
from playground.model.errors import InputError

_FIELDS = ("name", "aliases", "models", "summary", "starts_in_reasoning")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a JSON list, not a table")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--definition", metavar="NAME", help="print a format's definition, for --format FILE")
    add("--schema", action="store_true", help="print the JSON Schema of definitions")


def run(args: argparse.Namespace) -> None:
    if args.definition is not None:
        _print_definition(args.definition)
    elif args.schema:
        print_laid_out(definition_schema())
    else:
        _print_list(as_json=args.json)


def _print_definition(name: str) -> None:
    try:
        definition = definition_of(name)
    except ValueError as error:
        raise InputError(str(error)) from error
    print_laid_out(definition)


def print_laid_out(value: object) -> None:
    text = definition_text(value)
    if text.isascii() or codecs.lookup(sys.stdout.encoding or "ascii").name == "utf-8":
        print(text, end="")
    else:
        print_json(value)  # with escapes, so that a file made of it reads back


def _print_list(*, as_json: bool) -> None:
    formats = all_formats()
    if as_json:
        print_json([{field: getattr(entry, field) for field in _FIELDS} for entry in formats])
        return
    columns = [
        Column("format", width=max(len(entry.name) for entry in formats), style="bold"),
        Column("aliases", share=2),
        Column("models", share=2),
        Column("summary", share=3),
    ]
    print_table(columns, ([f.name, tuple(f.aliases), f.models, f.summary] for f in formats))
