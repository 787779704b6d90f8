"""Runs a recording on Chunkscope's own plugin, in the twin of an engine's warm worker."""

import json
import os
import time
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from playground.engines.host import config, pool
from playground.engines.host.parser_names import NO_PARSER
from playground.engines.host.process import START_SECONDS, Worker, WorkerDiedError
from playground.engines.host.recorder import Recorder
from playground.engines.host.watch import current_watch
from playground.model.adapter import PLUGIN_PREFIX
from playground.model.engine import Inventory
from playground.model.recording import Recording
from playground.model.trace import Trace
from playground.plugins.packing import plugin_source
from playground.plugins.writing import FILE_NAME, formats_with

if TYPE_CHECKING:
    from playground.engines.host.engine import HostedEngine

# The plugin that each worker's twin was given, and what it has if that loaded.
_twins: WeakKeyDictionary[Worker, tuple[str, Inventory | None]] = WeakKeyDictionary()


def maybe_trial(engine: "HostedEngine", recording: Recording) -> Trace | None:
    """With the parsers that `chunkscope plugin` prints. `None` if it cannot serve this run."""
    adapter, format = engine.adapter(), recording.format
    if not (hasattr(os, "fork") and adapter.serves(format, engine.inventory()["version"])):
        return None
    name, watch = PLUGIN_PREFIX + format.name, current_watch()
    has_reasoning_flag = adapter.flags(Path(FILE_NAME), name, format).count(name) > 1
    source = _source(adapter.package, json.dumps(formats_with(format)))
    with pool.POOL.borrow(engine.launch()) as worker, watch.running_on(worker) as is_wanted:
        if not (is_wanted and (inventory := _maybe_loaded(worker, source))):
            return None
        # An early release takes no reasoning parser from a plugin, and then has its usual one.
        reasoning = None if has_reasoning_flag else NO_PARSER
        recording = recording._replace(tool_parser=name, reasoning_parser=reasoning)
        plan = engine.plan(recording, inventory)
        recorder = Recorder(engine, inventory["version"], recording, plan)
        recorder.run(worker, watch, inspect=False, timeout=config.time_limit(), on_twin=True)
    return None if recorder.refusal or plan.doubt else recorder.trace()


@lru_cache(maxsize=4)
def _source(package: str, formats: str) -> str:
    return plugin_source(package, json.loads(formats))


def _maybe_loaded(worker: Worker, source: str) -> Inventory | None:
    if _twins.get(worker, ("", None))[0] != source:
        with TemporaryDirectory(prefix="plugin-", dir=config.engines_folder().parent) as folder:
            path = Path(folder, FILE_NAME)
            path.write_bytes(source.encode())
            worker.send({"fork": str(path)})
            try:
                reply = worker.receive(time.monotonic() + START_SECONDS)
            except (TimeoutError, WorkerDiedError):
                worker.kill()
                return None
        _twins[worker] = source, reply.get("ready")
    return _twins[worker][1]
