"""One run of a hunt, on any engine.

Even an in-process engine runs in a worker here. A hunt keeps a core busy for its whole budget, and
on one of the server's threads it would make every other request wait for the interpreter's lock. A
worker can also be stopped in the middle of a run.
"""

import json
import sys
import time

from parsers.inspection import resolve_format
from playground.analysis.hunt import Outcome
from playground.engines import registry
from playground.engines.host import pool
from playground.engines.host.process import WorkerDiedError
from playground.engines.host.worker.lifeline import end_with_parent
from playground.model.browser import IN_BROWSER
from playground.model.engine import Engine
from playground.model.errors import EngineError
from playground.model.recording import Recording
from playground.service.own_worker import own_launch


def try_chunking(engine: Engine, recording: Recording, seconds: float) -> Outcome:
    if IN_BROWSER or not engine.capabilities.in_process:
        return Outcome.of(engine.record(recording, inspect=False, timeout=seconds))
    launch = own_launch(engine.key, __name__, engine.key)
    format = recording.format
    fields = recording._asdict() | {"format": format.definition or format.name}
    del fields["readings"]  # They are this process's own cache.
    with pool.POOL.borrow(launch) as worker:
        worker.send(fields)
        try:
            return Outcome(**worker.receive(time.monotonic() + seconds))
        except TimeoutError:
            worker.kill()
            return Outcome(out_of_time=True)
        except WorkerDiedError as death:
            raise EngineError(f"The hunt's process {death}") from None


def serve(key: str) -> None:
    """The worker's loop: a recording a line in, an outcome a line out."""
    end_with_parent()
    engine = registry.get(key)
    print(json.dumps({"ready": engine.inventory(), "version": None}), flush=True)
    for line in sys.stdin.buffer:
        fields = json.loads(line)
        fields |= {name: tuple(fields[name]) for name in ("cuts", "notes")}
        recording = Recording(**fields | {"format": resolve_format(fields["format"])})
        print(json.dumps(vars(Outcome.of(engine.record(recording, inspect=False)))), flush=True)
