"""An output that has been parsed whole, with what became of each part of it."""

from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from ..detection import maybe_best_fit
from ..detection.fit import Fit
from ..detection.markers import used_markers
from ..format import Format
from ..formats.built_in import is_common
from ..readers.scalars import excerpt
from ..readings import UNSHARED, Readings
from ..schema import Parameters

_QUOTED = 60


class Region(NamedTuple):
    start: int
    end: int


class Parsed:
    def __init__(
        self,
        text: str,
        format: Format,
        tools: list[dict[str, Any]] | None,
        starts_in_reasoning: bool | None,
        finish_reason: str,
        detected: bool,
        readings: Readings = UNSHARED,
    ) -> None:
        self.text = text
        self.format = format
        self.tools = tools
        self.was_cut_off = finish_reason == "length"
        self.detected = detected
        self._readings = readings
        reading = readings.read(text, format, tools, starts_in_reasoning, finish_reason)
        self.message, self._spans, self.held, self.states_entered = reading
        self._regions: dict[str, list[Region]] = {}

    def regions(self, fate: str) -> list[Region]:
        if fate not in self._regions:
            self._regions[fate] = [
                Region(start, end)
                for (start, _), (end, own) in pairwise([(0, ""), *self._spans])
                if own == fate
            ]
        return self._regions[fate]

    def quote(self, start: int, end: int) -> str:
        return excerpt(self.text[start : min(end, start + 4 * _QUOTED)].strip(), _QUOTED)

    @cached_property
    def schemas(self) -> dict[str, Parameters]:
        functions = (tool["function"] for tool in self.tools or ())
        return {function["name"]: Parameters(function["parameters"]) for function in functions}

    @cached_property
    def better_fit(self) -> Fit | None:
        """Another format that reads calls cleanly, where this one finishes none."""
        if self.detected or self.message.tool_calls:
            return None
        best = maybe_best_fit(self.text, self.tools, self._readings)
        if not (best and best.message and best.clean) or best.format.name == self.format.name:
            return None
        # A model that slips into a rare format's syntax is likelier than that format.
        uses_own_opening = self.format.opening and self.format.opening in self.text
        leaves_markup = next(used_markers(best.message.content or ""), None)
        return None if leaves_markup or (uses_own_opening and not is_common(best.format)) else best
