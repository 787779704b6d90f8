"""Every engine, by key. An engine's folder is imported only when that engine is asked for."""

from importlib import import_module

from playground.engines.absent import absent
from playground.engines.host import config
from playground.model.browser import IN_BROWSER
from playground.model.engine import Engine
from playground.model.errors import InputError
from playground.model.trace import Trace

# In the order in which they are shown. NAME/engine.py defines `ENGINE`, with `_` for a dot in NAME.
KEYS = [
    "builtin",
    "vllm",
    "sglang",
    "transformers",
    "llama.cpp",
    "ollama",
]


def get(key: str) -> Engine:
    """`key` is NAME, NAME@VERSION, or one that the operator made for a copy of their own."""
    copy = config.copy_behind(key)
    name, at, version = copy.partition("@")
    if copy in KEYS:
        engine = _kind(name)(version or None)
    elif name not in KEYS:
        raise InputError(f"Unknown engine {key!r}. Use one of: {', '.join(KEYS)}.")
    elif at and copy in config.own_keys():
        engine = _kind(name)()
        engine.key = engine.copy = copy
    else:
        engine = _kind(name)(_kind(name).read_version(version))
    if copy != key:
        engine.key = key
    return engine


def all_engines() -> list[Engine]:
    """The usual release of each, and then the operator's own copies."""
    return [get(key) for key in dict.fromkeys([*KEYS, *config.own_keys()])]


def with_installed_releases() -> list[Engine]:
    """As `all_engines`, each followed by its other releases on this machine, newest first."""
    found = {}
    for engine in all_engines():
        found[engine.key] = engine
        if engine.key == engine.name:
            is_stock = not (engine.is_users_own() or engine.has_plugin())
            for version in reversed(engine.installed_versions()):
                if not (is_stock and version == engine.usual_version()):
                    found[f"{engine.name}@{version}"] = type(engine)(version)
    return list(found.values())


def maybe_engine_of(trace: Trace) -> Engine | None:
    """The engine that made a trace, unless that was a client or an engine that we do not have."""
    info = trace["engine"]
    keys = [*config.own_keys(), f"{info['name']}@{info['version']}", info["name"]]
    known = [engine for engine in map(maybe_get, keys) if engine and engine.name == info["name"]]

    def distance(engine: Engine) -> tuple[bool, ...]:
        is_a_copy = engine.copy not in KEYS and not engine.version
        return (
            engine.plugin_name() != info.get("plugin"),
            engine.version not in (None, info["version"]) or is_a_copy != ("checkout" in info),
        )

    return min(known, key=distance, default=None)


def maybe_get(key: str) -> Engine | None:
    try:
        return get(key)
    except InputError:
        return None


def _kind(name: str) -> type[Engine]:
    kind: type[Engine] = import_module(f"{__package__}.{name.replace('.', '_')}.engine").ENGINE
    return absent(kind) if IN_BROWSER and not kind.capabilities.in_process else kind
