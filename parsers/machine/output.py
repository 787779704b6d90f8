"""Collects events, and for a debugger, what became of each character."""

from dataclasses import dataclass, field

from ..events import Diagnostic, Event
from .lexer import Hit

# From which state, on what, and to which.
Move = tuple[str, str, str]

_CAPTURE_FATES = {"name": "name", "id": "name", "key": "argument"}


@dataclass
class Journal:
    """Ranges with their fate, where a later one overrides an earlier, and the moves made."""

    marks: list[tuple[int, int, str]] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)

    def mark_terminal(self, hit: Hit, ends_turn: bool) -> None:
        marks, text = self.marks, hit.text
        if ends_turn or text != text.strip():
            marks.append((hit.start, hit.end, "framing"))
        if ends_turn or not text.strip():
            return
        marks.append((hit.end - len(text.lstrip()), hit.start + len(text.rstrip()), "marker"))
        for name, captured in hit.captures.items():
            marks.append((captured.start, captured.end, _CAPTURE_FATES.get(name, "marker")))


class Output:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.diagnostics: list[Diagnostic] = []
        self.journal: Journal | None = None

    def report(self, diagnostic: Diagnostic) -> None:
        self.events.append(diagnostic)
        self.diagnostics.append(diagnostic)

    def mark(self, start: int, end: int, fate: str) -> None:
        if self.journal and start < end:
            self.journal.marks.append((start, end, fate))

    def drain(self) -> tuple[Event, ...]:
        events = tuple(self.events)
        self.events.clear()
        return events
