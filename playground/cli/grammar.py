"""Print an xgrammar structural tag, or EBNF, that holds a model's calls to their schemas."""

import argparse
import json

from parsers.inspection import format_for_architecture
from playground.cli.options import (
    TEMPLATE_HELP,
    format_of_template,
    maybe_template_text,
    read_format,
)
from playground.cli.output import print_json, print_notes
from playground.inputs.files import read_file
from playground.model import limits
from playground.model.errors import InputError
from playground.model.settings import AUTO
from playground.service import operations
from playground.service.requests import GrammarRequest

_FILES = ("tools", "response_format", "structured_outputs")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--format",
        help="a name from 'chunkscope formats', or a file that defines one "
        "(default: the one for --architecture, or pythonic with --ebnf)",
    )
    add("--chat-template", metavar="TEMPLATE", help=f"{TEMPLATE_HELP}, in place of --format")
    add("--tools", metavar="FILE", help="JSON: the tools offered, or the whole request body")
    add("--response-format", metavar="FILE", help="JSON: the request's response_format")
    add("--structured-outputs", metavar="FILE", help="JSON: vLLM's structured_outputs")
    add("--architecture", help="a Cohere model's class (default: the format's usual one)")
    add("--ebnf", action="store_true", help="print EBNF, for formats whose calls are Python")
    add("--json", action="store_true", help="changes nothing: a structural tag is always JSON")


def run(args: argparse.Namespace) -> None:
    if [getattr(args, name) for name in ("format", "chat_template", *_FILES)].count("-") > 1:
        raise InputError("Only one option can read standard input.")
    format = _format(args)
    texts = {name: _maybe_read(name, getattr(args, name)) for name in _FILES}
    request = GrammarRequest(format, architecture=args.architecture, ebnf=args.ebnf, **texts)
    reply = operations.GRAMMAR(request)
    print_notes(reply.get("notes", []))
    text = reply["grammar"]
    if args.ebnf:
        print(text, end="")
    else:
        print_json(json.loads(text))


def _format(args: argparse.Namespace) -> str:
    if args.format in (None, AUTO) and (template := maybe_template_text(args.chat_template)):
        return format_of_template(template)
    if args.format is not None:
        return read_format(args.format)
    if args.ebnf:
        return "pythonic"
    if args.architecture is None:
        raise InputError("Name a format with --format. 'chunkscope formats' lists them.")
    try:
        return format_for_architecture(args.architecture).name
    except ValueError as error:
        raise InputError(str(error)) from error


def _maybe_read(name: str, path: str | None) -> str | None:
    if path is None:
        return None
    text, what = read_file(path), f"The file {path!r} given to --{name.replace('_', '-')}"
    limits.check_size(text, what)
    if not text.strip():
        raise InputError(f"{what} is empty.")
    return text
