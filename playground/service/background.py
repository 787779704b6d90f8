"""Installs the real engines after start-up, for a host whose disk is wiped on restart."""

import os
import sys
import threading

from playground.engines.host.environments import INSTALLABLE, pending
from playground.engines.host.install import install
from playground.model.errors import EngineError

VARIABLE = "CHUNKSCOPE_INSTALL_ENGINES"


def maybe_install_engines() -> threading.Thread | None:
    if os.environ.get(VARIABLE, "").strip().lower() not in ("1", "true", "yes"):
        return None
    pending.update(INSTALLABLE)
    thread = threading.Thread(target=_install_all, daemon=True)
    thread.start()
    return thread


def _install_all() -> None:
    for engine in INSTALLABLE:
        try:
            install(engine, lambda _: None)
            print(f"chunkscope: {engine} is ready.", file=sys.stderr)
        except EngineError as error:
            print(f"chunkscope: {engine} was not installed: {error}", file=sys.stderr)
        finally:
            pending.discard(engine)
