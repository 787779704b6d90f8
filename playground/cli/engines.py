"""List the engines, or install the parsers of one: no GPU, weights or PyTorch needed."""

import argparse
from contextlib import closing, suppress

from playground.cli.options import add_worker_options, configure_workers
from playground.cli.output import print_json, tell
from playground.cli.tables import Cell, Column, print_table
from playground.engines import registry
from playground.model.engine import EngineStatus
from playground.model.errors import InputError
from playground.service import operations
from playground.service.requests import EmptyRequest, InstallRequest


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=["install"], help="install an engine")
    add("name", nargs="?", choices=registry.KEYS, metavar="NAME", help=_installable())
    add("--force", action="store_true", help="install it again, even if it is there")
    add("--json", action="store_true", help="print JSON, with every parser's name")
    add_worker_options(parser)


def run(args: argparse.Namespace) -> None:
    configure_workers(args)
    if args.action:
        _install(args.name, force=args.force)
        if args.json:
            print_json(next(status for status in _statuses() if status["name"] == args.name))
    elif args.json:
        print_json(_statuses())
    else:
        _print_table(_statuses())


def _installable() -> str:
    return " or ".join(each.key for each in registry.all_engines() if each.capabilities.installable)


def _statuses() -> list[EngineStatus]:
    return operations.ENGINES(EmptyRequest())["engines"]


def _install(name: str | None, *, force: bool) -> None:
    if name is None:
        raise InputError(f"Name the engine to install: {_installable()}.")
    # Closing it on Ctrl-C removes what has been built so far.
    with closing(operations.INSTALL(InstallRequest(name, force))) as replies:
        for reply in replies:
            with suppress(BrokenPipeError):  # An install goes on when nobody reads its progress.
                tell(name, reply["progress"])


def _print_table(statuses: list[EngineStatus]) -> None:
    columns = [
        Column("engine", width=max(map(len, registry.KEYS)), style="bold"),
        Column("version", share=1),
        Column("formats", width=len("formats")),
        Column("status", share=5),
    ]
    print_table(columns, map(_row, statuses))


def _row(status: EngineStatus) -> list[Cell]:
    tools, reasoning = len(status["tool_parsers"]), len(status["reasoning_parsers"])
    ready = f"Ready, with {tools} tool and {reasoning} reasoning parsers." if tools else "Ready."
    return [
        status["name"],
        status["version"] or "",
        str(len(status["formats"])),
        status["install_hint"] or ready,
    ]
