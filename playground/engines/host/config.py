"""How engines are run. Set on the command line or in the environment, never from the page."""

import math
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from playground.model.errors import InputError

DEFAULT_TIMEOUT = 20.0
# A day. Timers overflow somewhere above it.
MAX_TIMEOUT = 86_400


class _Chosen:
    def __init__(self) -> None:
        self.python: dict[str, Path] = {}
        self.plugin: Path | None = None
        self.timeout: float | None = None


_chosen = _Chosen()


def configure(
    *,
    python: Mapping[str, str | Path] | None = None,
    plugin: str | Path | None = None,
    timeout: float | str | None = None,
) -> None:
    """Replace the choices. What is left out comes from the environment, or is the default."""
    _chosen.python = {engine: _interpreter(path) for engine, path in (python or {}).items()}
    _chosen.plugin = None if plugin is None else _plugin_file(plugin)
    _chosen.timeout = None if timeout is None else _seconds(timeout)


def choices() -> dict[str, Any]:
    """The arguments with which `configure` makes the same choices in another process."""
    return dict(vars(_chosen))


def python_for(engine: str) -> Path | None:
    """The user's own interpreter for an engine."""
    path = os.environ.get(f"CHUNKSCOPE_{engine.upper()}_PYTHON")
    return _chosen.python.get(engine) or (_interpreter(path) if path else None)


def plugin_for(engine: str) -> Path | None:
    """The user's parser plugin, for an engine that can load one."""
    path = _chosen.plugin or os.environ.get(f"CHUNKSCOPE_{engine.upper()}_PLUGIN")
    return _plugin_file(path) if path else None


def time_limit() -> float:
    """Seconds allowed to one run of a real engine, or one hunt."""
    return _chosen.timeout or _seconds(os.environ.get("CHUNKSCOPE_TIMEOUT") or DEFAULT_TIMEOUT)


def engines_folder() -> Path:
    """Where installed engines are kept."""
    from platformdirs import user_cache_path

    cache = os.environ.get("CHUNKSCOPE_CACHE") or user_cache_path("chunkscope", appauthor=False)
    return Path(cache).expanduser().absolute() / "engines"


def _interpreter(given: str | Path) -> Path:
    path = Path(given).expanduser()
    found = shutil.which(path / "bin" / "python" if path.is_dir() else path)
    if not found:
        raise InputError(f"{str(given)!r} is not a Python interpreter or a virtual environment.")
    # Following the link would lead out of a virtual environment.
    return Path(found).absolute()


def _plugin_file(given: str | Path) -> Path:
    path = Path(given).expanduser().absolute()
    if not path.is_file():
        raise InputError(f"The plugin {str(given)!r} is not a file.")
    return path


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
