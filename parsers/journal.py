"""A parser that also keeps what a trace needs. Not part of the public API."""

import re
from typing import Any

from .custom import FormatSpec
from .events import Arguments, Content, Event, Reasoning
from .machine import inspection
from .machine.output import Journal, Move
from .stream import StreamParser

FATES = ("unaccounted", "content", "reasoning", "name", "argument", "marker", "framing", "dropped")
_CODES = {fate: bytes([code]) for code, fate in enumerate(FATES)}
_RUNS = re.compile(b"|".join(code + b"+" for code in _CODES.values())).finditer
_LANE_FATES: dict[type, str] = {Content: "content", Reasoning: "reasoning", Arguments: "argument"}

# The state, stack and withheld suffix, where the held text starts and why, and the moves made.
Glance = tuple[str, list[str], str, int | None, str | None, tuple[Move, ...]]


class JournalParser(StreamParser):
    """For text without token ids."""

    def __init__(self, format: FormatSpec, **options: Any) -> None:
        super().__init__(format, **options)
        self._journal = self._out.journal = Journal()
        # The machine has run since the last glance. A chunk that takes the lane changes nothing.
        self.stirred = True

    def glance(self) -> Glance:
        """A snapshot that copies no text, with the transitions taken since the last one."""
        machine, moves = self._machine, tuple(self._journal.moves)
        self._journal.moves.clear()
        self.stirred = False
        start, reason = (None if self._lane else inspection.maybe_hold(machine)) or (None, None)
        suffix = inspection.withheld_suffix(machine.turn)
        return machine.node.name, inspection.stack(machine), suffix, start, reason, moves

    def finish(self, finish_reason: str = "stop") -> tuple[Event, ...]:
        self._mark_lane()
        self.stirred = True
        return super().finish(finish_reason)

    def spans(self) -> list[tuple[int, str]]:
        """What became of each character, as runs with their end."""
        self._mark_lane()
        fates = bytearray(self._tape.end)
        for start, end, fate in self._journal.marks:
            fates[start:end] = _CODES[fate] * (end - start)
        return [(run.end(), FATES[run[0][0]]) for run in _RUNS(fates)]

    def _run(self, text: str, view: str) -> tuple[Event, ...]:
        if self._lane:
            self._mark_lane()
        self.stirred = True
        return StreamParser._run(self, text, view)

    def _mark_lane(self) -> None:
        """All the text since the machine last ran."""
        if lane := self._lane:
            tape = self._tape
            self._out.mark(tape.base + len(tape.text), tape.end, _LANE_FATES[lane[3]])
