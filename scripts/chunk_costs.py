"""Times a chunk inside a server's own code, with its stock parsers and with our plugin."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from parsers import write
from parsers.inspection import all_formats
from playground.engines.host import config, pool
from playground.engines.host.engine import HostedEngine
from playground.inputs.recordings import make_recording
from playground.learn import scoreboard
from playground.model.adapter import PLUGIN_PREFIX
from playground.model.engine import Engine
from playground.model.settings import Settings
from playground.plugins.writing import write_plugin

# An agent's usual turn: one call, with about a kilobyte of code in it.
CALL = {
    "name": "write_file",
    "arguments": {"path": "tide.py", "text": "\n".join(["height = base + swing * phase"] * 34)},
}
REPEATS = 3


def served_formats(engine: Engine) -> list[str]:
    adapter, version = engine.adapter(), engine.inventory()["version"]
    return [format.name for format in all_formats() if adapter.serves(format, version)]


@contextmanager
def with_plugin(engine: Engine) -> Iterator[None]:
    chosen = config.choices()
    with TemporaryDirectory(prefix="plugin-", dir=config.engines_folder().parent) as folder:
        config.configure(plugins={engine.key: write_plugin(engine.adapter(), folder).path})
        try:
            yield
        finally:
            config.configure(**chosen)


def record_costs(engine: Engine) -> None:
    """The two take turns in one worker, so that whatever else the machine does slows both."""
    assert isinstance(engine, HostedEngine)
    has_stock = engine.status()["formats"]
    costs: dict[str, scoreboard.Cost] = {}
    with with_plugin(engine):
        for format in served_formats(engine):
            stock = _maybe_cost(engine, format, None) if format in has_stock else None
            costs[format] = {
                "stock": stock,
                "plugin": _maybe_cost(engine, format, PLUGIN_PREFIX + format),
            }
            print(f"{engine.key} {format}: {costs[format]} µs a chunk", flush=True)
    scoreboard.store_costs(engine.key, costs)


def _maybe_cost(engine: HostedEngine, format: str, tool_parser: str | None) -> float | None:
    """In microseconds of CPU. A parser that raises has none."""
    settings = Settings(format, raw=True, chunking="markers:4", tool_parser=tool_parser)
    recording = make_recording(write(format, tool_calls=[CALL]), settings)
    job = engine.plan(recording, engine.inventory()).job
    with pool.POOL.borrow(engine.launch()) as worker:
        worker.send({"time": job, "repeats": REPEATS})
        seconds = worker.receive(time.monotonic() + REPEATS * config.time_limit())["seconds"]
    return None if seconds is None else round(float(seconds) * 1e6 / len(job["chunks"]), 1)
