"""Installs the real engines after start-up, for a host whose disk is wiped on restart."""

import os
import sys
import threading

from playground.engines import registry
from playground.engines.host.environments import pending
from playground.model.engine import Engine
from playground.model.errors import EngineError, InputError

VARIABLE = "CHUNKSCOPE_INSTALL_ENGINES"


def maybe_install_engines() -> threading.Thread | None:
    if not (engines := _engines_in(os.environ.get(VARIABLE, "").strip().lower())):
        return None
    pending.update(engine.key for engine in engines)
    thread = threading.Thread(target=_install_all, args=(engines,), daemon=True)
    thread.start()
    return thread


def _engines_in(setting: str) -> list[Engine]:
    """A list of keys, or a yes, which is for the engines that are Python packages."""
    if setting in ("1", "true", "yes"):
        able = [engine for engine in registry.all_engines() if engine.capabilities.installable]
        return [engine for engine in able if not engine.capabilities.binary]
    if setting in ("0", "false", "no", "off"):
        return []
    engines = {}
    for key in setting.replace(",", " ").split():
        try:
            engines[key] = registry.get(key)
        except InputError as error:
            print(f"chunkscope: {key} was not installed: {error}", file=sys.stderr)
    return list(engines.values())


def _install_all(engines: list[Engine]) -> None:
    for engine in engines:
        try:
            list(engine.install())
            print(f"chunkscope: {engine.key} is ready.", file=sys.stderr)
        except (EngineError, InputError) as error:
            print(f"chunkscope: {engine.key} was not installed: {error}", file=sys.stderr)
        finally:
            pending.discard(engine.key)
