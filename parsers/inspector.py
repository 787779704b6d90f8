"""Watches a parser, for a trace: its state after each chunk, and what became of each character."""

import re
from typing import NamedTuple

from .machine import snapshot
from .machine.output import Log, Move
from .stream import StreamParser, feeder_of

FATES = ("unaccounted", "content", "reasoning", "name", "argument", "marker", "framing", "dropped")
_CODES = {fate: bytes([code]) for code, fate in enumerate(FATES)}
_RUNS = re.compile(b"|".join(code + b"+" for code in _CODES.values())).finditer


class StepState(NamedTuple):
    """A snapshot that copies no text, with the moves made since the last one."""

    state: str
    stack: list[str]
    withheld_suffix: str
    held_from: int | None
    held_reason: str | None
    moves: tuple[Move, ...]


class Inspector:
    """Attach it to a parser that has read nothing yet, and feed that parser text without ids.

    Spans do not depend on the chunks, so a caller who has those of a whole parse can go without.
    """

    def __init__(self, parser: StreamParser, *, spans: bool = True) -> None:
        self._feeder = feeder_of(parser)
        self._machine = self._feeder.machine
        self._moves: list[Move] = []
        self._machine.out.moves = self._moves
        self._machine.out.log = Log() if spans else None
        self._machine.buffer.is_lazy = False
        self._fast_path: object = None

    def maybe_step_state(self) -> StepState | None:
        """Ask after every chunk. It is `None` if the chunk took the fast path."""
        machine = self._machine
        fast_path = self._feeder.fast_path
        if fast_path and fast_path is self._fast_path:
            return None
        self._fast_path = fast_path
        moves = tuple(self._moves)
        self._moves.clear()
        start, reason = (None if fast_path else snapshot.maybe_hold(machine)) or (None, None)
        suffix = snapshot.withheld_suffix(machine.context)
        fields = machine.state.name, snapshot.stack(machine), suffix, start, reason, moves
        return tuple.__new__(StepState, fields)

    def spans(self) -> list[tuple[int, str]]:
        """What became of each character, as runs with their end."""
        log = self._machine.out.log
        assert log, "this inspector was made without spans"
        if not self._machine.buffer.final:
            self._feeder.close()
        fates = bytearray(self._machine.buffer.end)
        for start, end, fate in log.marks:
            fates[start:end] = _CODES[fate] * (end - start)
        return [(run.end(), FATES[run[0][0]]) for run in _RUNS(fates)]
