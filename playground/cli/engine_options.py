"""The options that say which engine runs: its release, the user's own copy, and a plugin."""

import argparse
import os
import re
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from playground.cli.output import tell
from playground.engines import registry
from playground.engines.host import config
from playground.model.engine import Engine
from playground.model.errors import InputError
from playground.model.settings import Settings

ENGINE_HELP = "NAME, NAME@VERSION, or NAME@PATH for your own checkout, environment or build"
# The options that name the user's own copy of an engine, by the capability that each needs.
_COPIES = {"python": "interpreter", "binary": "binary"}


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    def add_for_an_engine(name: str, what: str, help: str) -> None:
        metavar = f"[ENGINE=]{what}"
        parser.add_argument(name, action="append", default=[], metavar=metavar, help=help)

    add_for_an_engine("--python", "PATH", "run an engine from your own environment or checkout")
    add_for_an_engine("--binary", "PATH", "run an engine from your own build of its server")
    add_for_an_engine("--plugin", "FILE", "a parser plugin, loaded again after an edit")
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        help=f"for one run of a real engine, or one hunt (default: {config.DEFAULT_TIMEOUT:g})",
    )


def add_other_side(parser: argparse.ArgumentParser, flag: str, help: str) -> None:
    """For a command that runs a second engine, which `flag` names. See `other_side`."""
    add = parser.add_argument
    add(flag, dest="other_engine", metavar="ENGINE", help=help)
    add("--with-tool-parser", metavar="NAME", help="the other side's tool parser")
    add("--with-reasoning-parser", metavar="NAME", help="the other side's reasoning parser")
    add("--with-plugin", metavar="FILE", help="the other side's plugin")


def has_other_side(args: argparse.Namespace) -> bool:
    names = ("other_engine", "with_tool_parser", "with_reasoning_parser", "with_plugin")
    return any(getattr(args, name, None) for name in names)


def other_side(args: argparse.Namespace, first: Settings) -> Settings:
    """The settings of the second engine, which shares neither parsers nor a plugin with the first.

    Call it after `configure_workers`, which leaves the sides' keys in `args`.
    """
    engine = args.other_engine or first.engine
    if engine != first.engine:
        first = replace(first, tool_parser=None, reasoning_parser=None)
    second = replace(
        first,
        engine=engine,
        tool_parser=args.with_tool_parser or first.tool_parser,
        reasoning_parser=args.with_reasoning_parser or first.reasoning_parser,
    )
    check_named_parsers(second)
    return second


def check_named_parsers(settings: Settings) -> None:
    names_a_parser = settings.tool_parser or settings.reasoning_parser
    if names_a_parser and registry.get(settings.engine).capabilities.reference:
        able = [each.key for each in registry.all_engines() if each.capabilities.named_parsers]
        raise InputError(f"--tool-parser and --reasoning-parser need --engine {' or '.join(able)}.")


def configure_workers(args: argparse.Namespace) -> None:
    """Apply the options, and replace each engine named in `args` with its key."""
    first, second = getattr(args, "engine", None), getattr(args, "other_engine", None)
    named = [key for key in (first, second, *getattr(args, "copies", ())) if key]
    places = {key: path for key in named if (path := _maybe_path(key))}
    config.configure(places=places)
    sides = [registry.get(key) for key in (first, second) if key]
    for option, capability in _COPIES.items():
        places |= dict(_read_copy(each, option, capability, sides) for each in vars(args)[option])
    config.configure(places=places)
    plugins = dict(_read_plugin(each, sides) for each in args.plugin)
    if sides:
        args.engine = sides[0].key
    aliases: dict[str, str] = {}
    if has_other_side(args):
        args.other_engine = sides[-1].key
        aliases = _part_the_sides(args, plugins, sides, is_second_named=bool(second))
    for key in getattr(args, "copies", ()):
        if key in places:
            _hide_the_path(key, places, plugins)
    config.configure(places=places, plugins=plugins, aliases=aliases, timeout=args.timeout)


def _hide_the_path(key: str, places: dict[str, str], plugins: dict[str, str]) -> None:
    """A page's keys go into its links and its history, so they hold a folder's name alone."""
    path = places.pop(key)
    short = f"{key.partition('@')[0]}@./{Path(path).expanduser().resolve().name}"
    numbered = (f"{short}-{number}" for number in count(2))
    short = next(each for each in chain([short], numbered) if each not in places)
    places[short] = path
    if key in plugins:
        plugins[short] = plugins.pop(key)


def _part_the_sides(
    args: argparse.Namespace, plugins: dict[str, str], sides: list[Engine], *, is_second_named: bool
) -> dict[str, str]:
    """Give a side with a plugin a key of its own. Returns those keys, with what they stand for."""
    first, second, aliases = sides[0], sides[-1], {}

    def with_plugin(engine: Engine, path: str) -> str:
        aliases[key := f"{engine.key}+{path}"] = engine.key
        plugins[key] = path
        return key

    if args.with_plugin:
        if not second.capabilities.plugins:
            raise InputError(f"{second.title} loads no plugins.")
        args.other_engine = with_plugin(second, args.with_plugin)
    if first.key != second.key or not is_second_named:
        return aliases
    is_changed = first.is_users_own() or first.has_plugin()
    if first.key in plugins:
        args.engine = with_plugin(first, plugins.pop(first.key))
    elif is_changed and first.capabilities.releases and not _differ(args):
        args.other_engine = f"{first.name}@{first.usual_version()}"
    return aliases


def _differ(args: argparse.Namespace) -> bool:
    return any(value for name, value in vars(args).items() if name.startswith("with_"))


def _maybe_path(key: str) -> str | None:
    """Anything after the `@` that is no version is a path, if it looks like one or is one."""
    name, _, rest = key.partition("@")
    engine = registry.maybe_get(name)
    if not (rest and engine) or (registry.maybe_get(key) and key not in config.own_keys()):
        return None
    if not (engine.capabilities.interpreter or engine.capabilities.binary):
        return None
    return rest if re.search(r"^[.~]|[/\\]", rest) or os.path.lexists(rest) else None


def _read_copy(value: str, option: str, capability: str, sides: list[Engine]) -> tuple[str, str]:
    able = [e.key for e in map(registry.get, registry.KEYS) if getattr(e.capabilities, capability)]
    name, _, path = value.partition("=")
    if name in able and path:
        return name, path
    if sides and sides[0].key in able:
        return sides[0].key, value
    if sides and sides[0].name in able:
        raise InputError(f"{sides[0].key} already says which copy runs, so leave out --{option}.")
    example = f", as in --{option} {able[0]}={value}" if able else ""
    raise InputError(f"Say which engine {value!r} is for{example}.")


def _read_plugin(value: str, sides: list[Engine]) -> tuple[str, str]:
    """A plugin is for the first engine named that it can be for, going by what it imports."""
    key, _, path = value.partition("=")
    if path and (engine := registry.maybe_get(key)):
        if not engine.capabilities.plugins:
            raise InputError(f"{engine.title} loads no plugins.")
        return engine.key, path
    able = [each for each in map(registry.get, registry.KEYS) if each.capabilities.plugins]
    source = config.plugin_file(value).read_bytes()
    imported = set(re.findall(rb"\b(?:from|import)[ \t]+(\w+)", source))
    meant = [each for each in able if each.name.encode() in imported] or able
    names = [each.name for each in meant]
    engine = next((each for each in sides if each.name in names), None)
    if engine is None and sides and not sides[0].capabilities.reference:
        tell("note", f"{value} is a plugin for {meant[0].title}, so {sides[0].title} runs without.")
    return (engine or meant[0]).key, value
