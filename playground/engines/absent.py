"""A real engine on the static site. It cannot run, but its traces and reports are still read."""

from collections.abc import Generator
from contextlib import suppress
from functools import cache

from playground.model.browser import needs_a_server
from playground.model.engine import Engine, Inventory
from playground.model.errors import EngineError
from playground.model.recording import Recording
from playground.model.trace import Trace


class _Absent(Engine):
    def inventory(self) -> Inventory:
        raise self._refusal()

    def record(
        self, recording: Recording, *, inspect: bool = True, timeout: float | None = None
    ) -> Trace:
        raise self._refusal()

    def install(self, *, force: bool = False) -> Generator[str, None, None]:
        raise self._refusal()

    def releases(self) -> list[str]:
        raise self._refusal()

    def usual_version(self) -> str | None:
        with suppress(ImportError):  # It is that of a library that the site does not carry.
            return super().usual_version()
        return None

    def _refusal(self) -> EngineError:
        first = [f"engines install {self.key}"] if self.capabilities.installable else []
        return EngineError(needs_a_server(self.label, *first))


@cache
def absent(kind: type[Engine]) -> type[Engine]:
    return type(kind.__name__, (_Absent, kind), {})
