"""Content or reasoning, with its citations."""

import re

from ..events import Citation, Content, Diagnostic, Reasoning, Source, new_event
from ..terminals import Lexeme
from .output import Output

_SOURCE = re.compile(r"(\w+) *: *\[([0-9, ]*)\]")


class Channel:
    """Blanks wait until other text follows, so that a stream of only blanks also gives `None`."""

    def __init__(
        self, event: type[Content | Reasoning], out: Output, cited: list[Citation]
    ) -> None:
        self.event = event
        self.parts: list[str] = []
        self.begun = False
        # The input range of the last unbroken run of waiting blanks.
        self.blanks_from = self.blanks_to = -1
        self._name = event.__name__.lower()
        self._out = out
        self._blanks: list[Content | Reasoning] = []
        self._citations = cited
        self._opener: Lexeme | None = None
        self._cited_from = 0
        self._length_before_citation = 0

    @property
    def text(self) -> str | None:
        return "".join(self.parts) if self.begun else None

    def tail(self, length: int) -> str:
        """The last few characters written."""
        last = self.parts[-1][-length:] if self.parts else ""
        if len(last) == length:
            return last
        return "".join([part[-length:] for part in self.parts[-length:]])[-length:]

    def write(self, text: str, start: int, end: int) -> None:
        self.parts.append(text)
        event = new_event(self.event, (text, start, end))
        if not self.begun:
            if text.isspace():
                self._hold_blanks(event)
                return
            self.begun = True
            for blanks in self._blanks:
                self._send(blanks)
        self._send(event)

    def _hold_blanks(self, event: Content | Reasoning) -> None:
        self._blanks.append(event)
        self._out.mark(event.start, event.end, "framing")
        if event.start != self.blanks_to:
            self.blanks_from = event.start
        self.blanks_to = event.end

    def _send(self, event: Content | Reasoning) -> None:
        self._out.events.append(event)
        self._out.mark(event.start, event.end, self._name)

    def begin_citation(self, opener: Lexeme) -> None:
        self.abandon_citation()
        self._skip_to_end()
        self._opener = opener

    def end_citation(self, closer: Lexeme) -> bool:
        """False if no citation is open."""
        if self._opener is None:
            return False
        first = self._length_before_citation
        text = self._skip_to_end()
        sources = tuple(
            Source(call_id, tuple(map(int, indices.replace(",", " ").split())))
            for call_id, indices in _SOURCE.findall(closer.captures["sources"].text)
        )
        last, start = first + len(text), self._opener.start
        self._citations.append(Citation(text, self._name, first, last, sources, start, closer.end))
        self._out.events.append(self._citations[-1])
        self._opener = None
        return True

    def abandon_citation(self) -> None:
        if opener := self._opener:
            message = f"{opener.text} is never closed. It was dropped, and its text kept."
            self._out.report(Diagnostic("unclosed_citation", message, opener.start, opener.end))
            self._out.mark(opener.start, opener.end, "dropped")
            self._opener = None

    def _skip_to_end(self) -> str:
        """The text since the last citation tag. Counting it here keeps `write` free of offsets."""
        text = "".join(self.parts[self._cited_from :])
        self._cited_from = len(self.parts)
        self._length_before_citation += len(text)
        return text
