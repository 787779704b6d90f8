"""Every engine, behind one function. Nothing here starts a process until an engine is run."""

import atexit
import hashlib
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from parsers import __version__, format_names
from playground.engines import builtin
from playground.engines.host import config, environments
from playground.engines.host.jobs import make_plan
from playground.engines.host.pool import Pool
from playground.engines.host.process import Launch
from playground.engines.host.recorder import Recorder
from playground.engines.host.worker.driver import Catalog, Job
from playground.engines.specs import ENGINE_NAMES as ENGINE_NAMES
from playground.engines.specs import TITLES, formats_of
from playground.model.errors import EngineError, InputError
from playground.model.recording import Recording
from playground.model.trace import Trace

pool = Pool()


@dataclass(frozen=True)
class EngineStatus:
    name: str
    installed: bool
    version: str | None
    # What to do about an engine that is missing or will not start.
    install_hint: str | None
    formats: tuple[str, ...]
    tool_parsers: tuple[str, ...] = ()
    reasoning_parsers: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}


def record(
    engine: str, recording: Recording, *, inspect: bool = True, timeout: float | None = None
) -> Trace:
    """Run a recording on an engine. A hang, a crash or an exception is the trace's `failure`.

    `inspect=False` records only the deltas, which is several times quicker.
    """
    _check_name(engine)
    if engine == "builtin":
        return builtin.record(recording)
    launch = _launch(engine)
    catalog = _catalog(launch)
    recorder = Recorder(engine, recording, make_plan(engine, recording, catalog))
    limit = config.time_limit() if timeout is None else timeout
    with pool.borrow(launch) as worker:
        recorder.run(worker, inspect=inspect, timeout=limit)
    if recorder.refusal:
        raise InputError(f"{TITLES[engine]} cannot set up this run: {recorder.refusal}")
    return recorder.trace(catalog["version"])


def job_for(engine: str, recording: Recording) -> Job:
    """What `record` gives to a real engine's driver."""
    return make_plan(engine, recording, _catalog(_launch(engine))).job


def statuses() -> list[EngineStatus]:
    return [status(engine) for engine in ENGINE_NAMES]


def status(engine: str) -> EngineStatus:
    _check_name(engine)
    if engine == "builtin":
        return EngineStatus(engine, True, __version__, None, tuple(format_names()))
    try:
        catalog = _catalog(_launch(engine))
    except (EngineError, InputError) as error:
        return EngineStatus(engine, False, None, str(error), formats_of(engine))
    names = tuple(catalog["tool_parsers"]), tuple(catalog["reasoning_parsers"])
    return EngineStatus(engine, True, catalog["version"], None, formats_of(engine), *names)


@atexit.register
def shutdown() -> None:
    """End every worker. A later run starts a new one."""
    pool.shutdown()


def _check_name(engine: str) -> None:
    if engine not in ENGINE_NAMES:
        raise InputError(f"Unknown engine {engine!r}. Use one of: {', '.join(ENGINE_NAMES)}.")


def _launch(engine: str) -> Launch:
    plugin = config.plugin_for(engine)
    revision = hashlib.sha256(plugin.read_bytes()).hexdigest() if plugin else ""
    if python := config.python_for(engine):
        return Launch(engine, python, plugin, revision)
    if engine == "transformers":
        return Launch(engine, Path(sys.executable))
    return Launch(engine, environments.find(engine).python, plugin, revision)


def _catalog(launch: Launch) -> Catalog:
    if launch.plugin or config.python_for(launch.engine):
        return pool.catalog(launch)
    if launch.engine == "transformers":
        from importlib.metadata import version

        return {"version": version("transformers"), "tool_parsers": [], "reasoning_parsers": []}
    return environments.find(launch.engine).catalog
