"""Listing, installing and removing engines' releases, as far as each caller may."""

from collections.abc import Iterator

from playground.engines import registry
from playground.engines.host import environments
from playground.model.engine import Engine
from playground.model.errors import InputError
from playground.service.replies import ReleasesReply
from playground.service.requests import Caller


def list_releases(engine: Engine, caller: Caller) -> ReleasesReply:
    """A public server asks no index, and offers what its operator installed."""
    installed = engine.installed_versions()
    offered = installed if caller is Caller.PUBLIC else engine.releases()
    return {"releases": offered, "installed": installed}


def install(engine: Engine, caller: Caller, *, force: bool = False) -> Iterator[str]:
    if caller is Caller.PUBLIC:
        raise InputError(
            "This server is public, so it offers only the engines that its operator installed. "
            f"On your own machine, run: chunkscope engines install {engine.key}"
        )
    return engine.install(force=force)


def remove(engine: Engine, *, every_release: bool) -> Iterator[str]:
    engines = [engine]
    if every_release:
        versions = environments.versions_with_receipts(engine.name)
        engines = [registry.get(f"{engine.name}@{version}") for version in versions]
        engines.append(registry.get(engine.name))
    for each in engines:
        was_there = yield from each.remove()
        yield f"{each.label} was {'removed' if was_there else 'not installed'}."
