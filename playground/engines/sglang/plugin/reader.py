"""What both detectors do: read one choice with the built-in parser."""

from collections.abc import Iterable, Sequence
from typing import Any

from parsers import Content, Event, Reasoning
from playground.plugins.runtime.catalog import Entry
from playground.plugins.runtime.turn import Turn

from .choice import Choice


class Reader:
    entry: Entry
    tokenizer: Any = None
    turn: Turn | None = None
    _has_ended = False

    def _new_turn(self, choice: Choice, **options: Any) -> Turn:
        """The detokenizer may hold text back, so a marker is known by its text and not its id."""
        facts = choice.facts
        model = self.entry.model(self.tokenizer if facts.tokenizer is None else facts.tokenizer)
        return Turn(model, one_call=facts.one_call, by_id=False, **options)

    def _read(self, turn: Turn, choice: Choice, text: str, *, is_last: bool) -> Sequence[Event]:
        """Early releases have no flush hook, so a chunk that is known to be the last flushes."""
        if self._has_ended:
            return ()
        events = turn.feed(text, choice.ids or None) if text or choice.ids else ()
        if is_last or choice.ending:
            self._has_ended = True
            events += turn.finish(stopped=choice.has_stopped(turn))
        return events


def content_of(events: Iterable[Event]) -> str:
    """Reasoning that reaches the tool detector has no reasoning parser, so it stays content."""
    return "".join(event.text for event in events if isinstance(event, Content | Reasoning))
