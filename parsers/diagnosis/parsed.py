"""An output that has been parsed whole, with what became of each part of it."""

from functools import cached_property
from typing import Any, NamedTuple

from ..detection import maybe_best_fit
from ..detection.fit import Fit
from ..detection.markers import used_markers
from ..format import Format
from ..formats.built_in import is_common
from ..inspector import Inspector
from ..readers.scalars import excerpt
from ..schema import Parameters
from ..stream import StreamParser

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
    ) -> None:
        self.text = text
        self.format = format
        self.tools = tools
        self.was_cut_off = finish_reason == "length"
        self.detected = detected
        parser = StreamParser(
            format, tools=tools, starts_in_reasoning=starts_in_reasoning, id_seed=0
        )
        inspector = Inspector(parser)
        parser.feed(text)
        # What the parser was still holding back when the text ended.
        self.held = parser.snapshot().held
        parser.finish(finish_reason)
        self.message = parser.message
        step = inspector.maybe_step_state()
        self.states_entered = {state for _, _, state in (step.moves if step else ())}
        self._regions: dict[str, list[Region]] = {}
        start = 0
        for end, fate in inspector.spans():
            self._regions.setdefault(fate, []).append(Region(start, end))
            start = end

    def regions(self, fate: str) -> list[Region]:
        return self._regions.get(fate, [])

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
        best = maybe_best_fit(self.text, self.tools)
        if not (best and best.message and best.clean) or best.format.name == self.format.name:
            return None
        # A model that slips into a rare format's syntax is likelier than that format.
        uses_own_opening = self.format.opening and self.format.opening in self.text
        leaves_markup = next(used_markers(best.message.content or ""), None)
        return None if leaves_markup or (uses_own_opening and not is_common(best.format)) else best
