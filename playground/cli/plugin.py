"""Write the built-in parser as a plugin for a real server, and print the flags that load it."""

import argparse
import shlex

from parsers.inspection import Format, resolve_format
from playground.cli.options import (
    TEMPLATE_HELP,
    format_of_template,
    maybe_template_text,
    read_format,
)
from playground.cli.output import print_json, print_notes, visible
from playground.engines import registry
from playground.model.errors import InputError
from playground.model.settings import AUTO
from playground.plugins.writing import FILE_NAME, write_plugin


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("server", metavar="SERVER", help="vllm or sglang")
    add("--out", metavar="PATH", required=True, help=f"a .py file, or a folder for {FILE_NAME}")
    add("--format", help="the format to print flags for, or a definition's file to add")
    add("--chat-template", metavar="TEMPLATE", help=f"{TEMPLATE_HELP}, whose format to add")
    add("--json", action="store_true", help="print the path and the flags as JSON")


def run(args: argparse.Namespace) -> None:
    engine = registry.get(args.server)
    path, flags, environment, notes = write_plugin(engine.adapter(), args.out, _maybe_format(args))
    print_notes(notes)
    if args.json:
        print_json({"path": str(path), "flags": flags, "environment": environment, "notes": notes})
        return
    print(f"Wrote {visible(str(path))}.")
    if environment:
        settings = (f"{name}={shlex.quote(value)}" for name, value in environment.items())
        print(f"Set this for the server:\n  {visible(' '.join(settings))}")
    print(f"Start {engine.title} with:\n  {visible(flags)}")


def _maybe_format(args: argparse.Namespace) -> Format | None:
    is_named = args.format not in (None, AUTO)
    if is_named and args.chat_template is not None:
        raise InputError("Give --format or --chat-template, not both.")
    if template := maybe_template_text(args.chat_template):
        spec = format_of_template(template)
    elif is_named:
        spec = read_format(args.format)
    else:
        return None
    try:
        return resolve_format(spec)
    except ValueError as error:
        raise InputError(str(error)) from error
