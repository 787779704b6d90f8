"""List the engines, or install the parsers of one: no GPU, weights or PyTorch needed."""

import argparse

from playground.cli.options import add_worker_options, configure_workers
from playground.cli.output import print_json, tell
from playground.cli.tables import Cell, Column, print_table
from playground.engines import registry
from playground.engines.host.environments import INSTALLABLE
from playground.engines.host.install import install, size_of
from playground.engines.specs import TITLES
from playground.model.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=["install"], help="install an engine")
    add("name", nargs="?", choices=registry.ENGINE_NAMES, metavar="NAME", help="vllm or sglang")
    add("--force", action="store_true", help="install it again, even if it is there")
    add("--json", action="store_true", help="print JSON, with every parser's name")
    add_worker_options(parser)


def run(args: argparse.Namespace) -> None:
    configure_workers(args)
    if args.action:
        _install(args.name, force=args.force)
        if args.json:
            print_json(registry.status(args.name).to_dict())
    elif args.json:
        print_json([status.to_dict() for status in registry.statuses()])
    else:
        _print_table(registry.statuses())


def _install(name: str | None, *, force: bool) -> None:
    if name is None:
        raise InputError(f"Name the engine to install: {' or '.join(INSTALLABLE)}.")
    if name not in INSTALLABLE:
        tell(name, "It comes with Chunkscope, so there is nothing to install.")
        return
    environment = install(name, lambda line: tell(name, line), force=force)
    version, megabytes = environment.catalog["version"], size_of(environment) // 1_000_000
    tell(name, f"{TITLES[name]} {version} is installed in {environment.folder} ({megabytes} MB).")


def _print_table(statuses: list[registry.EngineStatus]) -> None:
    columns = [
        Column("engine", width=max(map(len, registry.ENGINE_NAMES)), style="bold"),
        Column("version", share=1),
        Column("formats", width=len("formats")),
        Column("status", share=5),
    ]
    print_table(columns, map(_row, statuses))


def _row(status: registry.EngineStatus) -> list[Cell]:
    tools, reasoning = len(status.tool_parsers), len(status.reasoning_parsers)
    ready = f"Ready, with {tools} tool and {reasoning} reasoning parsers." if tools else "Ready."
    return [
        status.name,
        status.version or "",
        str(len(status.formats)),
        status.install_hint or ready,
    ]
