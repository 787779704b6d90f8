"""One run of a hunt, on any engine.

Even our own parser runs in a worker here. A hunt keeps a core busy for its whole budget, and on one
of the server's threads it would make every other request wait for the interpreter's lock. A worker
can also be stopped in the middle of a run.
"""

import json
import sys
import time
from pathlib import Path

from playground.analysis.hunt import Outcome
from playground.engines import builtin, registry
from playground.engines.host.process import Launch, WorkerDiedError
from playground.engines.host.worker.lifeline import end_with_parent
from playground.model.errors import EngineError
from playground.model.recording import Recording

# The package may be run from a checkout that is not installed.
_BOOT = (
    "import sys; sys.path[0] = sys.argv[1]; "
    "from playground.service.hunt_worker import serve; serve()"
)
_LAUNCH = Launch(
    "builtin", Path(sys.executable), arguments=("-c", _BOOT, str(Path(__file__).parents[2]))
)


def attempt(engine: str, recording: Recording, seconds: float) -> Outcome:
    if engine != "builtin":
        return Outcome.of(registry.record(engine, recording, inspect=False, timeout=seconds))
    with registry.pool.borrow(_LAUNCH) as worker:
        worker.send(vars(recording))
        try:
            return Outcome(**worker.receive(time.monotonic() + seconds))
        except TimeoutError:
            worker.kill()
            return Outcome(out_of_time=True)
        except WorkerDiedError as death:
            raise EngineError(f"The hunt's process {death}") from None


def serve() -> None:
    """The worker's loop: a recording a line in, an outcome a line out."""
    end_with_parent()
    catalog = {"version": "", "tool_parsers": [], "reasoning_parsers": []}
    print(json.dumps({"ready": catalog, "version": None}), flush=True)
    for line in sys.stdin.buffer:
        fields = json.loads(line)
        recording = Recording(**fields | {key: tuple(fields[key]) for key in ("cuts", "notes")})
        print(json.dumps(vars(Outcome.of(builtin.record(recording)))), flush=True)
