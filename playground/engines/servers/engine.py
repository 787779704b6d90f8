"""An engine whose parser is inside a compiled server, which is given a model that recites."""

import threading
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from playground.engines.host import config, proof
from playground.engines.host.jobs import Plan
from playground.engines.host.watch import current_watch
from playground.engines.servers.program import ProgramEngine
from playground.engines.servers.recital import Recital
from playground.engines.servers.script import script_for
from playground.model.engine import Capabilities, Inventory
from playground.model.errors import UndrivableError
from playground.model.recording import Recording
from playground.model.trace import EngineInfo, Trace

if TYPE_CHECKING:
    from playground.engines.servers.server import Prepare, Server

# A plain call takes a second, but it may be a build's first start on a busy machine.
_PROOF_SECONDS = 60.0


class CutShortError(Exception):
    """A server hung or died. Its arguments are a failure's kind and message."""


class RecitingEngine(ProgramEngine):
    """Listing engines imports this, so numpy, gguf and the HTTP client are imported on use."""

    capabilities = Capabilities(installable=True, releases=True, binary=True)
    # It knows a marker by its token's id, so a chunk that holds more is several tokens.
    splits_at_markers = False

    @abstractmethod
    def read_inventory(self, binary: Path) -> Inventory:
        """A build's version and parsers."""

    @abstractmethod
    def plan(self, recording: Recording, inventory: Inventory) -> Plan:
        """`jobs.make_plan`, with the parsers filled in."""

    @abstractmethod
    def recite(self, binary: Path, recital: Recital, seconds: float) -> None:
        """Stream the script through a server from `serving`, parse it whole, and note it all."""

    def check(self, binary: Path) -> Inventory:
        inventory = self.read_inventory(binary)
        run = partial(self._record, binary, inventory, seconds=_PROOF_SECONDS)
        if problem := proof.maybe_problem(run):
            raise UndrivableError(f"Chunkscope cannot drive {self.label}. {problem}")
        return inventory

    def record(
        self, recording: Recording, *, inspect: bool = True, timeout: float | None = None
    ) -> Trace:
        seconds = config.time_limit() if timeout is None else timeout
        return self._record(self.binary(), self.inventory(), recording, seconds=seconds)

    def stop_servers(self) -> None:
        from playground.engines.servers.pool import POOL

        POOL.shutdown()

    @contextmanager
    def serving(
        self, binary: Path, prepare: "Prepare", seconds: float, *, warm: bool = False
    ) -> Iterator["Server"]:
        """A server that is killed after `seconds`, which do not count its start."""
        import httpx2

        from playground.engines.servers.pool import POOL

        watch, is_late = current_watch(), threading.Event()
        with (
            POOL.borrow(binary, prepare, self.label, warm=warm) as server,
            watch.running_on(server) as is_wanted,
        ):
            if not is_wanted:
                watch.check()
            watch.done = watch.done or 0.0

            def end() -> None:
                is_late.set()
                server.kill()

            timer = threading.Timer(seconds, end)
            timer.daemon = True
            timer.start()
            try:
                yield server
            except (httpx2.TransportError, OSError):
                watch.check()
                if is_late.is_set():
                    late = f"{self.title} was stopped at the time limit of {seconds:g} s."
                    raise CutShortError("timeout", late) from None
                death = f"{self.title}'s process {server.cause_of_death()}"
                raise CutShortError("crash", death) from None
            finally:
                timer.cancel()
                timer.join()

    def _record(
        self, binary: Path, inventory: Inventory, recording: Recording, *, seconds: float
    ) -> Trace:
        plan = self.plan(recording, inventory)
        script = script_for(plan.job, recording.format, split_at_markers=self.splits_at_markers)
        recital = Recital(recording, plan, script)
        recital.notes.append(
            f"{self.title}'s own server ran, with a model that recites these chunks. Its parser is "
            "compiled, so its state, the text that it holds and the lines that ran cannot be seen."
        )
        try:
            self.recite(binary, recital, seconds)
        except CutShortError as error:
            recital.cut_short(*error.args)
        current_watch().check()
        info: EngineInfo = {
            "name": self.name,
            "version": inventory["version"],
            "tool_parser": plan.job["tool_parser"],
            "reasoning_parser": plan.job["reasoning_parser"],
        }
        if self.is_users_own():
            info["checkout"] = {"folder": binary.name, "commit": None}
        return recital.trace(info, self.title)
