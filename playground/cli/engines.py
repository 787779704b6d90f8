"""List the engines and their releases, or install one: no GPU, weights or PyTorch needed."""

import argparse
from collections.abc import Generator
from contextlib import closing, suppress

from playground.cli.engine_options import add_worker_options, configure_workers
from playground.cli.output import print_json, tell
from playground.cli.tables import Cell, Column, print_table
from playground.engines import registry
from playground.model.engine import EngineStatus
from playground.model.errors import InputError
from playground.service import operations
from playground.service.replies import InstallReply
from playground.service.requests import (
    EmptyRequest,
    InstallRequest,
    ReleasesRequest,
    RemoveRequest,
)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "action",
        nargs="?",
        choices=["install", "remove", "releases"],
        help="install or remove an engine, or list the releases that can be installed",
    )
    add("name", nargs="?", metavar="NAME[@VERSION]", help=_installable())
    add("--force", action="store_true", help="install it again, even if it is there")
    add("--all", action="store_true", help="remove every release of the engine")
    add("--json", action="store_true", help="print JSON, with every parser's name")
    add_worker_options(parser)


def run(args: argparse.Namespace) -> None:
    configure_workers(args)
    if args.action is None:
        statuses = operations.ENGINES(EmptyRequest())["engines"]
        print_json(statuses) if args.json else _print_table(statuses)
        return
    if args.name is None:
        raise InputError(f"Name the engine: {_installable()}.")
    engine = registry.get(args.name)
    if args.action == "releases":
        _print_releases(engine.name, as_json=args.json)
        return
    if args.action == "install":
        _follow(engine.key, operations.INSTALL(InstallRequest(engine.key, args.force)))
    else:
        _follow(engine.key, operations.REMOVE(RemoveRequest(engine.key, args.all)))
    if args.json:
        print_json(engine.status())


def _installable() -> str:
    return " or ".join(each.key for each in registry.all_engines() if each.capabilities.installable)


def _follow(key: str, replies: Generator[InstallReply, None, None]) -> None:
    # Closing it on Ctrl-C removes what has been built so far.
    with closing(replies):
        for reply in replies:
            with suppress(BrokenPipeError):  # An install goes on when nobody reads its progress.
                tell(key, reply["progress"])


def _print_releases(name: str, *, as_json: bool) -> None:
    reply = operations.RELEASES(ReleasesRequest(name))
    if as_json:
        print_json(reply["releases"])
        return
    for version in reply["releases"]:
        print(f"{version}  installed" if version in reply["installed"] else version)


def _print_table(statuses: list[EngineStatus]) -> None:
    columns = [
        Column("engine", width=max(len(status["name"]) for status in statuses), style="bold"),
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
