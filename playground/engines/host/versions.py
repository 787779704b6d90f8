"""The versions of an engine: their order, and which of them are on this machine."""

from collections.abc import Iterable

from playground.engines.host import environments
from playground.engines.host.environments import Package
from playground.model.errors import EngineError, UndrivableError


def ordered(versions: Iterable[str]) -> list[str]:
    """Oldest first, each once."""
    from packaging.version import Version

    return sorted(set(versions), key=Version)


def is_older(version: str, other: str) -> bool:
    from packaging.version import Version

    return Version(version) < Version(other)


def check_age(label: str, version: str, oldest: str) -> None:
    if is_older(version, oldest):
        raise UndrivableError(f"{label} is too old for Chunkscope, which runs {oldest} and later.")


def installed(name: str) -> list[str]:
    """The releases that were installed as NAME@VERSION, and work."""
    versions = environments.versions_with_receipts(name)
    return [each for each in versions if environments.is_installed(Package(f"{name}@{each}", name))]


def no_such_release(title: str, version: str, offered: list[str]) -> EngineError:
    everything = ordered([*offered, version])
    place = everything.index(version)
    near = [*everything[:place][-1:], *everything[place + 1 :][:1]]
    nearest = f" The nearest {'are' if near[1:] else 'is'} {' and '.join(near)}." if near else ""
    return EngineError(f"There is no release {version} of {title} to install.{nearest}")
