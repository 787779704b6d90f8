"""The options shared by the commands that read model output."""

import argparse
import os
from pathlib import Path

from parsers.inspection import is_format_name
from playground.cli.engine_options import (
    ENGINE_HELP,
    add_worker_options,
    check_named_parsers,
    configure_workers,
)
from playground.inputs.chunking import SPELLINGS
from playground.inputs.files import read_file
from playground.model.errors import InputError
from playground.model.settings import AUTO, FINISH_REASONS, Settings
from playground.service.requests import InferRequest, RunRequest
from playground.service.run_files import with_run_opened

TEMPLATE_HELP = "a .jinja file, a tokenizer_config.json, or a model's folder or Hub name"


def add_shared_options(
    parser: argparse.ArgumentParser, *, json_help: str, file_help: str | None = "the model's output"
) -> None:
    """With no `file_help`, the command takes no FILE."""
    add = parser.add_argument
    if file_help is None:
        parser.set_defaults(file=None)
    else:
        add("file", metavar="FILE", help=f"{file_help}, or - for standard input")
    add(
        "--format",
        default=Settings.format,
        help="a name from 'chunkscope formats', or a definition's file (default: %(default)s)",
    )
    add("--chat-template", metavar="TEMPLATE", help=TEMPLATE_HELP)
    add("--tools", metavar="FILE", help="JSON: the tools offered, or the whole request body")
    add(
        "--starts-in-reasoning",
        action=argparse.BooleanOptionalAction,
        help="whether the prompt opened the thinking block (default: detected, or the format's)",
    )
    add(
        "--finish-reason",
        choices=FINISH_REASONS,
        help="how the stream ended (default: as recorded, or stop)",
    )
    add(
        "--skip-special-tokens",
        action=argparse.BooleanOptionalAction,
        help="whether special tokens are stripped before parsing (default: as the server does)",
    )
    add("--chunking", help=f"{SPELLINGS} (default: recorded if the input is, else markers:4)")
    add("--tokenizer", help="a Hub name or a folder, for token ids or --chunking tokens:N")
    add("--raw", action="store_true", help="take FILE as the output itself, whatever it looks like")
    add("--reparse", action="store_true", help="parse the content of already parsed deltas again")
    add("--capture", type=int, metavar="N", help="which of several replies in FILE (default: 1)")
    add("--json", action="store_true", help=json_help)
    add("--engine", default=Settings.engine, help=f"{ENGINE_HELP} (default: %(default)s)")
    add("--tool-parser", metavar="NAME", help="the engine's tool parser (default: the format's)")
    add("--reasoning-parser", metavar="NAME", help="its reasoning parser, or none")
    add_worker_options(parser)


def read_request(args: argparse.Namespace, *, names_its_engine: bool = False) -> RunRequest:
    """The text of FILE, and the settings that the options give. FILE may say which engine."""
    settings = read_settings(args, names_its_engine=names_its_engine)
    return with_run_opened(RunRequest(read_file(args.file), settings))


def read_settings(args: argparse.Namespace, *, names_its_engine: bool = False) -> Settings:
    if args.file == args.tools == "-":
        raise InputError("FILE and --tools cannot both be standard input.")
    if args.chat_template == "-" and "-" in (args.file, args.tools):
        raise InputError("Only one of FILE, --tools and --chat-template can be standard input.")
    configure_workers(args)
    settings = Settings(
        format=read_format(args.format),
        tools=None if args.tools is None else read_tools_file(args.tools),
        starts_in_reasoning=args.starts_in_reasoning,
        finish_reason=args.finish_reason,
        skip_special_tokens=args.skip_special_tokens,
        chunking=args.chunking,
        tokenizer=args.tokenizer,
        raw=args.raw,
        reparse=args.reparse,
        capture=args.capture,
        engine=args.engine,
        tool_parser=args.tool_parser,
        reasoning_parser=args.reasoning_parser,
        chat_template=maybe_template_text(args.chat_template),
    )
    if not (names_its_engine and settings.engine == Settings.engine):
        check_named_parsers(settings)
    return settings


def maybe_template_text(place: str | None) -> str | None:
    if place is None:
        return None
    from playground.inputs.chat_templates import template_text_at

    text = template_text_at(place)
    if not text.strip():
        raise InputError(f"The chat template {place!r} is empty.")
    return text


def format_of_template(text: str) -> str:
    """A format's name, or a definition as JSON text."""
    from playground.service import operations
    from playground.service.templates import maybe_format_of

    inferred = operations.INFER(InferRequest(text))["inferred"]
    if format := maybe_format_of(inferred):
        return format
    raise InputError(inferred["summary"])


def read_format(value: str) -> str:
    """A format's name as it is, or the definition in the file that `value` names."""
    if value == AUTO or is_format_name(value) or value.lstrip().startswith("{"):
        return value
    if not (Path(value).suffix or os.path.lexists(value)):
        return value  # a mistyped name, which is refused with the choices
    definition = read_file(value)
    if not definition.lstrip().startswith("{"):
        raise InputError(f"{value!r} does not define a format: it must hold a JSON object.")
    return definition


def read_tools_file(path: str) -> str:
    text = read_file(path)
    if not text.strip():
        raise InputError(f"The tools file {path!r} is empty. Leave out --tools to offer none.")
    return text
