"""One choice of one reply, read as a server hands it over."""

from collections.abc import Sequence
from typing import Any

from parsers import Arguments, CallEnd, CallStart, Content, Event, Message, StreamParser

from .model import Model, Thinking


class Turn:
    """Use the same steps for a whole output as for a stream, and the two cannot disagree."""

    def __init__(
        self,
        model: Model,
        *,
        thinking: Thinking | None = None,
        tools: Sequence[Any] | None = None,
        reads_reasoning: bool = True,
        reads_calls: bool = True,
        keeps_markers: bool = False,
        one_call: bool = False,
        by_id: bool = True,
    ) -> None:
        """`thinking` is `None` if the prompt is not known.

        `keeps_markers` is for content that another parser will read. Turn `by_id` off where the
        ids do not come with their own text, as when the server holds text back for a stop string.
        """
        self.model = model
        self.one_call = one_call
        self.by_id = bool(model.special) and (by_id or model.format.needs_token_ids)
        opened = None if thinking is None else thinking == "open"
        self.parser = StreamParser(
            model.format if reads_reasoning else model.format.without_thinking,
            tools=tools if reads_calls else None,
            starts_in_reasoning=reads_reasoning and opened,
            parse_calls=reads_calls,
            special_tokens=model.markers if self.by_id else None,
        )
        # A call that is left in the content must not show what the server would have skipped.
        self._hidden = () if reads_calls or keeps_markers else model.hidden_markers
        self._special = model.special.keys()
        # Without `by_id`: the foreign tokens whose ids have come, and what may start one.
        self._awaited: set[str] = set()
        self._held = ""

    @property
    def message(self) -> Message:
        return self.parser.message

    def feed(self, text: str, ids: Sequence[int] | None = None) -> tuple[Event, ...]:
        if not self.by_id:
            events = self.parser.feed(self._without_foreign(text, ids or ()))
        elif ids is None or self._special.isdisjoint(ids):
            events = self.parser.feed(text, ids if ids is None else ())
        else:
            events = self._feed_pieces(text, ids)
        return self.wanted(events) if self.one_call or self._hidden else events

    def finish(self, *, stopped: bool) -> tuple[Event, ...]:
        """Pass `stopped` only if the model is known to have ended the turn itself."""
        events = self.parser.feed(self._held) if self._held else ()
        return self.wanted(events + self.parser.finish("stop" if stopped else "length"))

    def _feed_pieces(self, text: str, ids: Sequence[int]) -> tuple[Event, ...]:
        events: list[Event] = []
        for piece, numbers in self.model.pieces(text, ids):
            if numbers[0] in self.model.markers if numbers else piece:
                events += self.parser.feed(piece, numbers)
        return tuple(events)

    def _without_foreign(self, text: str, ids: Sequence[int]) -> str:
        foreign = self.model.foreign
        self._awaited.update(foreign[number] for number in ids if number in foreign)
        if not self._awaited:
            return text
        text, self._held = self._held + text, ""
        for token in self._awaited:
            text = text.replace(token, "")
        starts = (t[:n] for t in self._awaited for n in range(1, len(t)))
        self._held = max(filter(text.endswith, starts), key=len, default="")
        return text.removesuffix(self._held)

    def wanted(self, events: tuple[Event, ...]) -> tuple[Event, ...]:
        """Without what the request leaves out."""
        wanted: list[Event] = []
        for event in events:
            if isinstance(event, Content):
                wanted.append(event._replace(text=self._shown(event.text)))
            elif not (self.one_call and _is_of_a_later_call(event)):
                wanted.append(event)
        return tuple(wanted)

    def _shown(self, text: str) -> str:
        for token in self._hidden:
            text = text.replace(token, "")
        return text


def _is_of_a_later_call(event: Event) -> bool:
    return isinstance(event, CallStart | Arguments | CallEnd) and event.index > 0
