"""How engines are run. Set on the command line or in the environment, never from the page."""

import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from playground.model.errors import InputError

DEFAULT_TIMEOUT = 20.0
# A day. Timers overflow somewhere above it.
MAX_TIMEOUT = 86_400


class _Chosen:
    def __init__(self) -> None:
        self.places: dict[str, Path] = {}
        self.plugins: dict[str, Path] = {}
        self.aliases: dict[str, str] = {}
        self.timeout: float | None = None


_chosen = _Chosen()


def configure(
    *,
    places: Mapping[str, str | Path] | None = None,
    plugins: Mapping[str, str | Path] | None = None,
    aliases: Mapping[str, str] | None = None,
    timeout: float | str | None = None,
) -> None:
    """Replace the choices. What is left out comes from the environment, or is the default.

    Each mapping is by an engine's key. A place is the user's own copy of the engine: a checkout, an
    environment or a program. An alias is a second key for a copy, so that it can have a plugin on
    one side of a comparison only.
    """
    _chosen.places = {key: _place(path) for key, path in (places or {}).items()}
    _chosen.plugins = {key: plugin_file(path) for key, path in (plugins or {}).items()}
    _chosen.aliases = dict(aliases or {})
    _chosen.timeout = None if timeout is None else _seconds(timeout)


def choices() -> dict[str, Any]:
    """The arguments with which `configure` makes the same choices in another process."""
    return dict(vars(_chosen))


def own_keys() -> list[str]:
    """The keys that the user made for copies and plugins."""
    return [*(key for key in _chosen.places if "@" in key), *_chosen.aliases]


def copy_behind(key: str) -> str:
    return _chosen.aliases.get(key, key)


def place_for(key: str, kind: str) -> Path | None:
    """The user's own copy of an engine. `kind` ends the name of its environment variable."""
    path = _variable(key, kind)
    return _chosen.places.get(key) or (_place(path) if path else None)


def plugin_for(key: str) -> Path | None:
    """The user's parser plugin, for an engine that can load one."""
    path = _chosen.plugins.get(key) or _variable(copy_behind(key), "PLUGIN")
    return plugin_file(path) if path else None


def plugin_file(given: str | Path) -> Path:
    path = Path(given).expanduser().absolute()
    if not path.is_file():
        raise InputError(f"The plugin {str(given)!r} is not a file.")
    return path


def time_limit() -> float:
    """Seconds allowed to one run of a real engine, or one hunt."""
    return _chosen.timeout or _seconds(os.environ.get("CHUNKSCOPE_TIMEOUT") or DEFAULT_TIMEOUT)


def engines_folder() -> Path:
    """Where installed engines are kept."""
    from platformdirs import user_cache_path

    cache = os.environ.get("CHUNKSCOPE_CACHE") or user_cache_path("chunkscope", appauthor=False)
    return Path(cache).expanduser().absolute() / "engines"


def variable_name(name: str, kind: str) -> str:
    return re.sub(r"\W", "_", f"CHUNKSCOPE_{name}_{kind}").upper()


def _variable(key: str, kind: str) -> str | None:
    """Only an engine's plain name has variables."""
    return None if "@" in key else os.environ.get(variable_name(key, kind))


def _place(given: str | Path) -> Path:
    from shutil import which

    path = Path(given).expanduser()
    found = path if path.is_dir() else which(os.path.expanduser(given)) or which(path)  # noqa: PTH111
    if not found:
        raise InputError(
            f"{str(given)!r} is not a Python interpreter, an environment, a checkout or a program."
        )
    # Following a link would lead out of a virtual environment.
    return Path(os.path.abspath(found))  # noqa: PTH100


def _seconds(given: float | str) -> float:
    try:
        seconds = float(given)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= MAX_TIMEOUT:
        raise InputError(
            f"The time limit must be a number of seconds, above 0 and up to a day, not {given!r}."
        )
    return seconds
