"""Hands a turn of messages from one detector to the other, where nothing else joins the two.

Reading only the reasoning would take off the headers that say which messages are calls.
"""

from collections.abc import Sequence

from parsers import Event, Reasoning


class Relay:
    """Passes on the output as it was written, with each message of reasoning left empty."""

    def __init__(self) -> None:
        # The input that is not yet passed on, and where it starts.
        self._text, self._start = "", 0

    def passed(self, text: str, events: Sequence[Event], *, is_last: bool) -> str:
        self._text += text
        pieces = []
        for event in events:
            if type(event) is Reasoning:
                pieces.append(self._take(event.start))
                self._take(event.end)
            else:
                pieces.append(self._take(event.end))
        return "".join(pieces) + (self._take(self._start + len(self._text)) if is_last else "")

    def _take(self, end: int) -> str:
        size = max(end - self._start, 0)
        piece, self._text, self._start = self._text[:size], self._text[size:], self._start + size
        return piece
