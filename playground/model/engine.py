"""What every engine provides. docs/adding-an-engine.md shows how to write one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple, TypedDict

from parsers.inspection import EngineParsers, Format, all_formats
from playground.model.adapter import PLUGIN_PREFIX, Adapter
from playground.model.errors import EngineError, InputError
from playground.model.messages import ParseResult
from playground.model.recording import Recording
from playground.model.trace import Trace
from playground.model.usage import Usage

# Build numbers begin with `b`. What follows a plus sign names a build's hardware, not its code.
_VERSION = re.compile(
    r"[vb]?([0-9]{1,9}(?:\.[0-9]{1,9}){0,3})((?:(?:rc|\.post|\.dev)[0-9]{1,9}){0,2})(?:\+[\w.]+)?"
)


class Capabilities(NamedTuple):
    """What an engine can show and do. Other code asks this, and never what the engine is called."""

    # It is our own parser. Its traces have spans and a diagram, and the other engines' results are
    # held against its own.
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
    # It has releases besides the usual one, each of which is an engine named NAME@VERSION.
    releases: bool = False
    # It can run from the user's own Python interpreter or checkout.
    interpreter: bool = False
    # It can run from the user's own build of its server.
    binary: bool = False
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
    # A sentence, if the engine is a program that `package` runs. Its driver then has a `version`.
    program: str | None = None


class Engine(ABC):
    """One version of one parser. Only `inventory` and `record` have no default."""

    name: str
    title: str
    capabilities = Capabilities()
    # Only for a server that people report bugs in.
    usage: Usage | None = None

    def __init__(self, version: str | None = None) -> None:
        # The release that was asked for, or `None` for the usual one.
        self.version = version
        # What users call it: NAME or NAME@VERSION.
        self.key = f"{self.name}@{version}" if version else self.name
        # The key of the code that it runs, which two engines with different plugins share.
        self.copy = self.key

    @classmethod
    def read_version(cls, text: str) -> str:
        """A release's version as its index spells it, from how people write it."""
        if not cls.capabilities.releases:
            raise InputError(f"{cls.title} has one release here, so name it as {cls.name}.")
        if not (found := _VERSION.fullmatch(text)):
            raise InputError(f"{text!r} is not a release of {cls.title}, nor a copy of it here.")
        return found[1] + ".0" * (found[1].count(".") == 1) + found[2]

    @property
    def label(self) -> str:
        """Its title, with the release if one was asked for."""
        return f"{self.title} {self.version}" if self.version else self.title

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

    def expecting(self, recordings: Iterable[Recording]) -> AbstractContextManager[None]:
        """Within this, most runs will be of these, in order. They differ only in their cuts."""
        return nullcontext()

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
        names = (format.name, *format.aliases, *self.parsers_for(format).tool_parsers)
        return tool_parser in (*names, PLUGIN_PREFIX + format.name)

    def adapter(self) -> Adapter:
        """What serves the built-in parser inside it, as a plugin."""
        raise InputError(f"{self.title} loads no parser plugin. Name vllm or sglang.")

    def maybe_record_on_our_plugin(self, recording: Recording) -> Trace | None:
        """The same run with the built-in parser inside it, unless that cannot serve it."""
        return None

    def plugin_name(self) -> str | None:
        """The file of the user's own parsers that it runs with."""
        return None

    def maybe_source_url(self, version: str, file: str) -> str | None:
        """Where a file, named as in a trace's `lines`, can be read as that release had it."""
        return None

    def has_plugin(self) -> bool:
        return self.plugin_name() is not None

    def is_users_own(self) -> bool:
        """Whether it is a copy that the user named, and not one that Chunkscope installed."""
        return False

    def reads(self, format: Format) -> bool:
        return bool(self.parsers_for(format).tool_parsers)

    def install(self, *, force: bool = False) -> Generator[str, None, None]:
        """Install it, unless it is there and `force` is off, with a sentence for each stage."""
        yield "It comes with Chunkscope, so there is nothing to install."

    def remove(self) -> Generator[str, None, bool]:
        """Take it off this machine, and give whether it was there."""
        yield from ()
        raise InputError(f"{self.title} comes with Chunkscope, so it cannot be removed.")

    def usual_version(self) -> str | None:
        """The release that its plain name installs."""
        return None

    def is_an_old_release(self) -> bool:
        if not (self.version and (usual := self.usual_version())):
            return False
        from packaging.version import Version

        return Version(self.version) < Version(usual)

    def releases(self) -> list[str]:
        """Those that can be installed, oldest first. This may ask an index."""
        raise InputError(f"{self.title} comes with Chunkscope, so it has no releases to install.")

    def installed_versions(self) -> list[str]:
        """The releases that are ready to run, oldest first."""
        return []

    def install_size(self) -> int:
        """The bytes that installing it would add, if that may be past tens of megabytes."""
        return 0

    def source_root(self) -> Path | None:
        """The folder that the files of a step's `lines` are relative to."""
        return None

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
