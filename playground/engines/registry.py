"""Every engine, by key. An engine's folder is imported only when that engine is asked for."""

from functools import cache
from importlib import import_module

from playground.model.engine import Engine
from playground.model.errors import InputError
from playground.model.trace import Trace

# NAME or NAME@VERSION, in the order in which they are shown. NAME/engine.py defines `ENGINE`.
KEYS = [
    "builtin",
    "vllm",
    "sglang",
    "transformers",
]


def get(key: str) -> Engine:
    if key not in KEYS:
        raise InputError(f"Unknown engine {key!r}. Use one of: {', '.join(KEYS)}.")
    return _load(key)


def all_engines() -> list[Engine]:
    return [_load(key) for key in KEYS]


def maybe_engine_of(trace: Trace) -> Engine | None:
    """The engine that made a trace, unless that was a client or an engine that we do not have."""
    name, version = trace["engine"]["name"], trace["engine"]["version"]
    return next((_load(key) for key in (f"{name}@{version}", name) if key in KEYS), None)


@cache
def _load(key: str) -> Engine:
    name, _, version = key.partition("@")
    kind: type[Engine] = import_module(f"{__package__}.{name}.engine").ENGINE
    return kind(version or None)
