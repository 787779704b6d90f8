"""Whole parses of one text, which detection, the diagnosis and a trace all ask for."""

from typing import Any, NamedTuple

from .format import Format
from .inspector import Inspector
from .message import Message
from .stream import StreamParser

Tools = list[dict[str, Any]] | None


class Reading(NamedTuple):
    """Those who share one must not change it."""

    message: Message
    # What became of each character, as runs with their end.
    spans: list[tuple[int, str]]
    # What the parser was still holding back when the text ended.
    held: str
    states_entered: frozenset[str]


class Readings:
    """Parses `text` once for each way of reading it. Any other text or tools are parsed afresh."""

    def __init__(self, text: str | None = None, tools: Tools = None) -> None:
        self._subject = text, tools or None
        self._made: dict[tuple[Format, bool, str], Reading] = {}

    def read(
        self,
        text: str,
        format: Format,
        tools: Tools,
        starts_in_reasoning: bool | None,
        finish_reason: str = "stop",
    ) -> Reading:
        opened = format.starts_in_reasoning if starts_in_reasoning is None else starts_in_reasoning
        way = format, opened and format.thinking is not None, finish_reason
        if (text, tools or None) != self._subject:
            return _read(text, tools, *way)
        if way not in self._made:
            self._made[way] = _read(text, tools, *way)
        return self._made[way]


# For a text that is read only once. It keeps nothing.
UNSHARED = Readings()


def _read(text: str, tools: Tools, format: Format, opened: bool, finish_reason: str) -> Reading:
    # With a seed, the same text always gets the same call ids.
    parser = StreamParser(format, tools=tools, starts_in_reasoning=opened, id_seed=0)
    inspector = Inspector(parser)
    parser.feed(text)
    held = parser.snapshot().held
    parser.finish(finish_reason)
    step = inspector.maybe_step_state()
    entered = frozenset(state for _, _, state in (step.moves if step else ()))
    return Reading(parser.message, inspector.spans(), held, entered)
