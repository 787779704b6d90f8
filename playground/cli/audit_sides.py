"""How an audit names each of its engines: to people, in JSON, and in a command that runs it."""

import argparse
from typing import NamedTuple

from playground.engines import registry
from playground.engines.host import config
from playground.model.settings import Settings
from playground.model.trace import EngineInfo, engine_words


class Side(NamedTuple):
    title: str
    named: EngineInfo
    # The options with which `trace` runs this side alone.
    flags: list[str]


def are_the_same(first: Settings, second: Settings) -> bool:
    """Two keys can lead to one engine, as when a checkout is on `PYTHONPATH`."""

    def what_runs(settings: Settings) -> tuple[object, ...]:
        engine = registry.get(settings.engine)
        code = engine.source_root() or engine.key
        plugin = engine.has_plugin() and config.plugin_for(engine.key)
        return engine.name, code, plugin, settings.tool_parser, settings.reasoning_parser

    return what_runs(first) == what_runs(second)


def side_of(args: argparse.Namespace, settings: Settings, version: str) -> Side:
    engine = registry.get(settings.engine)
    named: EngineInfo = {
        "name": engine.name,
        "version": version,
        "tool_parser": settings.tool_parser,
        "reasoning_parser": settings.reasoning_parser,
    }
    if plugin := engine.plugin_name():
        named["plugin"] = plugin
    place = config.choices()["places"].get(engine.copy)
    values = {
        "engine": f"{engine.name}@{place}" if place else engine.copy,
        "plugin": plugin and config.plugin_for(engine.key),
        "tool-parser": settings.tool_parser,
        "reasoning-parser": settings.reasoning_parser,
        "timeout": args.timeout,
    }
    switches = {
        "starts-in-reasoning": settings.starts_in_reasoning,
        "skip-special-tokens": settings.skip_special_tokens,
    }
    flags = [word for name, value in values.items() if value for word in (f"--{name}", str(value))]
    flags += [f"--{'no-' * (not on)}{name}" for name, on in switches.items() if on is not None]
    return Side(engine_words(named), named, flags)
