"""What every engine provides. docs/adding-an-engine.md shows how to write one."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypedDict

from parsers.inspection import EngineParsers, Format, all_formats
from playground.model.errors import EngineError, InputError
from playground.model.messages import ParseResult
from playground.model.recording import Recording
from playground.model.trace import Trace


class Capabilities(NamedTuple):
    """What an engine can show and do. Other code asks this, and never what the engine is called."""

    # It is our own parser. Its traces have spans and a diagram, it can follow a live stream, and
    # the other engines' results are held against its own.
    reference: bool = False
    # It runs inside Chunkscope's process, so it needs no start-up and cannot be stopped mid-run.
    in_process: bool = False
    # It gives a long run's first steps before the rest are made.
    in_parts: bool = False
    # Its steps show the attributes that changed and the lines that it logged.
    internals: bool = False
    # It has tool and reasoning parsers that are chosen by name.
    named_parsers: bool = False
    # It must be installed before it can run.
    installable: bool = False
    # It can run from the user's own Python interpreter.
    interpreter: bool = False
    # It can load a parser plugin.
    plugins: bool = False


class Inventory(TypedDict):
    """What an installed engine has."""

    version: str
    tool_parsers: list[str]
    reasoning_parsers: list[str]


class EngineStatus(TypedDict):
    name: str
    installed: bool
    version: str | None
    # What to do about an engine that is missing or will not start.
    install_hint: str | None
    formats: list[str]
    tool_parsers: list[str]
    reasoning_parsers: list[str]


class Standalone(NamedTuple):
    """What an exported test needs in order to run a recording without the playground."""

    # What the test calls the engine, and the package that it imports.
    title: str
    package: str
    # Plain JSON for the `Driver` class, with at least `chunks` and `tools`.
    job: Mapping[str, object]
    # Self-contained modules to embed, of which the first defines `Driver`.
    modules: tuple[Path, ...]
    # Statements to run before the driver is made. They may use the name `PLUGIN`.
    start: tuple[str, ...] = ()
    plugin: Path | None = None


class Engine(ABC):
    """One version of one parser. Only `inventory` and `record` have no default."""

    name: str
    title: str
    capabilities = Capabilities()

    def __init__(self, version: str | None = None) -> None:
        # The release that was asked for, or `None` for the usual one.
        self.version = version
        # What users call it: NAME or NAME@VERSION.
        self.key = f"{self.name}@{version}" if version else self.name

    @abstractmethod
    def inventory(self) -> Inventory:
        """Raises `EngineError`, saying what to do, if the engine is missing or will not start."""

    @abstractmethod
    def record(
        self, recording: Recording, *, inspect: bool = True, timeout: float | None = None
    ) -> Trace:
        """Stream the recording, and parse it whole. A hang or a crash is the trace's `failure`.

        With `inspect=False` only the deltas are wanted, which may be several times quicker.
        """

    def record_in_parts(self, recording: Recording) -> Generator[Trace, None, Trace]:
        """Like `record`. One that is `in_parts` also yields a trace each time its steps grow."""
        yield from ()
        return self.record(recording)

    def parse(self, recording: Recording) -> tuple[ParseResult, list[str]]:
        """The non-streaming parse, and notes on how it was made."""
        trace = self.record(recording, inspect=False)
        if trace["result"] is None:
            raise EngineError(trace["failure"]["message"])
        return trace["result"], trace["notes"]

    def parsers_for(self, format: Format) -> EngineParsers:
        """The named parsers that serve a format."""
        return format.parsers_in(self.name)

    def is_parser_for(self, format: Format, tool_parser: str | None) -> bool:
        """Engines borrow each other's names, so any engine's name for the format counts."""
        return tool_parser in (format.name, *format.aliases, *self.parsers_for(format).tool_parsers)

    def has_plugin(self) -> bool:
        """Whether it runs with parsers of the user's own."""
        return False

    def reads(self, format: Format) -> bool:
        return bool(self.parsers_for(format).tool_parsers)

    def install(self, *, force: bool = False) -> Iterator[str]:
        """Install it, unless it is there and `force` is off, with a sentence for each stage."""
        yield "It comes with Chunkscope, so there is nothing to install."

    def standalone(self, recording: Recording) -> Standalone:
        """The engine need not be installed for this."""
        raise InputError(f"No test can be written for {self.title}.")

    def formats(self) -> list[str]:
        """The built-in formats that it reads."""
        return [format.name for format in all_formats() if self.reads(format)]

    def status(self) -> EngineStatus:
        status = EngineStatus(
            name=self.key,
            installed=False,
            version=None,
            install_hint=None,
            formats=self.formats(),
            tool_parsers=[],
            reasoning_parsers=[],
        )
        try:
            return {**status, "installed": True, **self.inventory()}
        except (EngineError, InputError) as error:
            return {**status, "install_hint": str(error)}
