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
from playground.engines.host.parser_names import NO_PARSER
from playground.engines.host.watch import current_watch
from playground.engines.servers.program import ProgramEngine
from playground.engines.servers.recital import Recital
from playground.engines.servers.script import Script, script_for
from playground.model.engine import Capabilities, Inventory, Standalone
from playground.model.errors import UndrivableError
from playground.model.recording import Recording
from playground.model.trace import EngineInfo, Trace

if TYPE_CHECKING:
    from playground.engines.servers.server import Prepare, Server

# A plain call takes a second, but it may be a build's first start on a busy machine.
_PROOF_SECONDS = 60.0
# What an exported test keeps of a recording, besides its format, chunks and tools.
_REQUEST = (
    *("starts_in_reasoning", "finish_reason", "tool_parser", "reasoning_parser", "tool_choice"),
    *("parallel_tool_calls", "skip_special_tokens", "chat_template"),
)


class CutShortError(Exception):
    """A server hung or died. Its arguments are a failure's kind and message."""


class RecitingEngine(ProgramEngine):
    """Listing engines imports this, so numpy, gguf and the HTTP client are imported on use."""

    capabilities = Capabilities(installable=True, releases=True, binary=True)
    # Its parser only ever gets a marker alone, so a chunk that holds more is several tokens.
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

    def standalone(self, recording: Recording) -> Standalone:
        key = self.copy if self.version else self.name
        if self.capabilities.named_parsers:
            # The recording is that of a trace, so a parser that it does not name did not run.
            recording = recording._replace(
                tool_parser=recording.tool_parser or NO_PARSER,
                reasoning_parser=recording.reasoning_parser or NO_PARSER,
            )
        job = {
            "engine": key,
            "format": recording.format.definition or recording.format.name,
            "chunks": recording.chunks(),
            "tools": recording.tools,
            "request": {name: getattr(recording, name) for name in _REQUEST},
            "time_limit": config.time_limit(),
        }
        variable = config.variable_name(self.name, "BINARY")
        how = (
            f"Its parser is inside its server, which Chunkscope runs: first `chunkscope engines "
            f"install {key}`.\nFor another release or your own build, change JOB's engine to "
            f"{self.name}@VERSION, or to\n{self.name} with {variable} set."
        )
        driver = Path(__file__).with_name("driver.py")
        return Standalone(self.title, "playground", job, (driver,), program=how)

    def script(self, plan: Plan, recording: Recording) -> Script:
        return script_for(plan.job, recording.format, split_at_markers=self.splits_at_markers)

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
        script = self.script(plan, recording)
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
            "compiled": True,
        }
        if self.is_users_own():
            info["checkout"] = {"folder": binary.name, "commit": None}
        return recital.trace(info, self.title)
