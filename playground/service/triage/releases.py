"""Which releases a report's output is run on."""

from collections.abc import Sequence
from contextlib import suppress

from packaging.version import InvalidVersion, Version

from playground.engines.host.versions import is_older
from playground.model.engine import Engine
from playground.model.errors import InputError


def maybe_release(engine: Engine, stated: str | None) -> str | None:
    """As its index would spell it. A tag such as `latest` names none."""
    with suppress(InputError, InvalidVersion):
        return stated and str(Version(engine.read_version(stated)))
    return None


def nearest(version: str, offered: Sequence[str]) -> str:
    """The last that is no later, since a build has all that came before it, or else the first."""
    return next((each for each in offered[::-1] if not is_older(version, each)), offered[0])


def is_later(version: str, other: str | None) -> bool:
    return other is None or is_older(other, version)


def key_of(engine: Engine, version: str) -> str:
    return f"{engine.name}@{version}"
