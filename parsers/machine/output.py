"""Collects events, and for a debugger, what became of each character."""

from dataclasses import dataclass, field

from ..events import Diagnostic, Event
from ..terminals import Lexeme

# From which state, on what, and to which.
Move = tuple[str, str, str]

_CAPTURE_FATES = {"name": "name", "id": "name", "key": "argument"}


@dataclass
class Log:
    """Ranges with their fate, where a later one overrides an earlier."""

    marks: list[tuple[int, int, str]] = field(default_factory=list)

    def mark_terminal(self, lexeme: Lexeme, ends_turn: bool) -> None:
        marks, text, start, end = self.marks, lexeme.text, lexeme.start, lexeme.end
        if ends_turn or text != text.strip():
            marks.append((start, end, "framing"))
        if ends_turn or not text.strip():
            return
        marks.append((end - len(text.lstrip()), start + len(text.rstrip()), "marker"))
        for name, captured in lexeme.captures.items():
            if name in _CAPTURE_FATES:
                marks.append((captured.start, captured.end, _CAPTURE_FATES[name]))


class Output:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.diagnostics: list[Diagnostic] = []
        self.log: Log | None = None
        self.moves: list[Move] | None = None

    def report(self, diagnostic: Diagnostic) -> None:
        self.events.append(diagnostic)
        self.diagnostics.append(diagnostic)

    def mark(self, start: int, end: int, fate: str) -> None:
        if self.log and start < end:
            self.log.marks.append((start, end, fate))

    def drain(self) -> tuple[Event, ...]:
        events = tuple(self.events)
        self.events.clear()
        return events
