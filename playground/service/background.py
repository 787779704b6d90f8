"""Installs the real engines after start-up, for a host whose disk is wiped on restart."""

import os
import sys
import threading

from playground.engines import registry
from playground.engines.host.environments import pending
from playground.model.engine import Engine
from playground.model.errors import EngineError

VARIABLE = "CHUNKSCOPE_INSTALL_ENGINES"


def maybe_install_engines() -> threading.Thread | None:
    if os.environ.get(VARIABLE, "").strip().lower() not in ("1", "true", "yes"):
        return None
    engines = [engine for engine in registry.all_engines() if engine.capabilities.installable]
    pending.update(engine.key for engine in engines)
    thread = threading.Thread(target=_install_all, args=(engines,), daemon=True)
    thread.start()
    return thread


def _install_all(engines: list[Engine]) -> None:
    for engine in engines:
        try:
            list(engine.install())
            print(f"chunkscope: {engine.key} is ready.", file=sys.stderr)
        except EngineError as error:
            print(f"chunkscope: {engine.key} was not installed: {error}", file=sys.stderr)
        finally:
            pending.discard(engine.key)
