"""Ollama as an engine: its own server, with a model that recites."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from parsers.inspection import Format, all_formats
from playground.engines.host.jobs import Plan
from playground.engines.ollama.choice import TEMPLATE, plan_for
from playground.engines.ollama.templates import openers_of
from playground.engines.ollama.usage import USAGE
from playground.engines.servers.engine import CutShortError, RecitingEngine
from playground.engines.servers.recital import Recital
from playground.model.engine import EngineStatus, Inventory
from playground.model.errors import UndrivableError
from playground.model.markup import any_of
from playground.model.messages import ParseResult
from playground.model.recording import Recording

if TYPE_CHECKING:
    from playground.engines.ollama.shelf import Shelf

# Ollama cannot list its parsers, so each name is tried: those of the formats, and these.
_OTHER_PARSERS = ("olmo3-think",)
_ASKING_SECONDS = 60.0


class Ollama(RecitingEngine):
    name = "ollama"
    title = "Ollama"
    usage = USAGE
    capabilities = RecitingEngine.capabilities._replace(named_parsers=True)
    program = "ollama"
    tested = "0.24.0"
    oldest = "0.5.12"
    bytes_on_disk = 80_000_000
    splits_at_markers = True
    _shelf: "Shelf | None" = None

    def reads(self, format: Format) -> bool:
        return super().reads(format) or bool(openers_of(format))

    def is_parser_for(self, format: Format, tool_parser: str | None) -> bool:
        if tool_parser == TEMPLATE:
            return bool(openers_of(format))
        return tool_parser in self.parsers_for(format).tool_parsers

    def status(self) -> EngineStatus:
        status = super().status()
        if status["installed"]:
            status["formats"] = [
                format.name
                for format in all_formats()
                if openers_of(format)
                or set(self.parsers_for(format).tool_parsers[:1]) & set(status["tool_parsers"])
            ]
        return status

    def read_inventory(self, binary: Path) -> Inventory:
        mapped = (name for each in all_formats() for name in self.parsers_for(each).tool_parsers)
        version, has = self._ask(binary, sorted({*mapped, *_OTHER_PARSERS}))
        return {
            "version": version,
            "tool_parsers": [TEMPLATE, *(name for name in has if "tools" in has[name])],
            "reasoning_parsers": [TEMPLATE, *(name for name in has if "thinking" in has[name])],
        }

    def plan(self, recording: Recording, inventory: Inventory) -> Plan:
        return plan_for(recording, inventory, partial(self._abilities, inventory))

    def parse(self, recording: Recording) -> tuple[ParseResult, list[str]]:
        """Without streaming, its parser still gets one token at a time."""
        return super().parse(_in_usual_chunks(recording))

    @contextmanager
    def expecting(self, recordings: Iterable[Recording]) -> Iterator[None]:
        from playground.engines.ollama.shelf import Shelf

        inventory, rest = self.inventory(), iter(recordings)
        first = next(rest)
        self._shelf = shelf = Shelf(
            self.script(self.plan(each, inventory), each) for each in chain([first], rest)
        )
        try:
            shelf.usual_result = self.record(_in_usual_chunks(first))["result"]
            yield
        finally:
            self._shelf = None
            shelf.clear()

    def recite(self, binary: Path, recital: Recital, seconds: float) -> None:
        from playground.engines.ollama import models, run

        with self.serving(binary, models.prepare, seconds, warm=True) as server:
            run.Run(server, recital, seconds).recite(self._shelf)

    def _abilities(self, inventory: Inventory, parser: str) -> frozenset[str]:
        lists = {"tools": inventory["tool_parsers"], "thinking": inventory["reasoning_parsers"]}
        known = frozenset(ability for ability, names in lists.items() if parser in names)
        return known or self._ask(self.binary(), [parser])[1][parser]

    def _ask(self, binary: Path, parsers: list[str]) -> tuple[str, dict[str, frozenset[str]]]:
        """Its version, and what each of these parsers can read."""
        from playground.engines.ollama import models

        try:
            with self.serving(binary, models.prepare, _ASKING_SECONDS, warm=True) as server:
                version = server.client.get("/api/version").json()["version"]
                return version, {name: models.abilities_of_parser(server, name) for name in parsers}
        except CutShortError as error:
            raise UndrivableError(error.args[1]) from None


def _in_usual_chunks(recording: Recording) -> Recording:
    marker = any_of(recording.format.tokens).pattern
    chunks = re.finditer(f"(?s){marker}|(?:(?!{marker}).){{1,4}}", recording.text)
    return recording._replace(cuts=tuple(chunk.end() for chunk in chunks))


ENGINE = Ollama
