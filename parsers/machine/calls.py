"""The life of a call: when it is first sent, under which index and id, and how it ends."""

from dataclasses import dataclass
from json.encoder import encode_basestring

from ..events import Arguments, CallEnd, CallStart, Diagnostic, new_event
from ..ids import IdMaker
from ..message import ToolCall
from ..readers.dialects import MalformedError
from ..readers.scalars import excerpt
from ..readers.steps import repeated_key
from ..schema import Parameters
from ..terminals import Lexeme
from .output import Output
from .tentative import Tentative


@dataclass(slots=True)
class Call:
    """The call writes its own outer braces, so that a failed one never leaves valid JSON."""

    start: int
    parts: list[str]
    keys: set[str]
    name: Lexeme | None = None
    id: str | None = None
    # Given when the first delta is sent.
    index: int | None = None
    opened: bool = False
    # The text may yet carry an id, so the first delta waits for it until the arguments open.
    awaits_id: bool = False
    # The input range of the arguments that were read before the call could be sent.
    queued: tuple[int, int] | None = None
    # The JSON for the last key, which the next value takes with it.
    lead: str = ""
    last_key: str = ""
    # Where a comma or key starts that waits for its value.
    waiting_from: int | None = None
    # The input range of the brace that closed the arguments, if the format has one.
    brace: tuple[int, int] | None = None


class Calls:
    def __init__(
        self,
        out: Output,
        tentative: Tentative,
        ids: IdMaker,
        *,
        schemas: dict[str, Parameters] | None,
        stream: bool,
        drop_unknown: bool,
    ) -> None:
        self.finished: list[ToolCall] = []
        self.unfinished: list[ToolCall] = []
        self.schemas = schemas
        self.stream = stream
        self.out = out
        self.tentative = tentative
        self._ids = ids
        self._drop_unknown = drop_unknown
        self._next_index = 0

    def commit(self, call: Call) -> None:
        """Send the first delta, as soon as the call is certain and all that goes in it is known."""
        if self.tentative.start is not None:
            if not (call.name and call.opened):
                return
            self.tentative.confirm()
        if call.index is not None or call.name is None or not self.stream:
            return
        if (call.opened or call.id is not None or not call.awaits_id) and not self.is_dropped(call):
            self._send(call, call.name)

    def open_arguments(self, call: Call) -> None:
        if call.opened:
            raise MalformedError("it has a second set of arguments")
        call.opened = True
        self.commit(call)

    def add_key(self, call: Call, key: Lexeme) -> None:
        comma = ", " if len(call.parts) > 1 else ""
        if key.text in call.keys:
            self.out.report(repeated_key(key.text, key.start, key.end))
        call.keys.add(key.text)
        call.last_key = key.text
        call.lead = f"{comma}{encode_basestring(key.text)}: "

    def write(self, call: Call, text: str, start: int, end: int) -> None:
        if not text:
            return
        if call.waiting_from is not None:
            start, call.waiting_from = call.waiting_from, None
        call.parts.append(text)
        if call.index is None:
            call.queued = (call.queued[0] if call.queued else start, end)
        else:
            self.out.events.append(new_event(Arguments, (call.index, text, start, end)))

    def finish(self, call: Call, name: Lexeme, start: int, end: int) -> None:
        if self._drop_unknown and self.is_dropped(call):
            self._drop(call, name, end)
            return
        index = self._send(call, name) if call.index is None else call.index
        call.parts.append("}")
        brace = new_event(Arguments, (index, "}", *(call.brace or (start, end))))
        self.out.events += brace, new_event(CallEnd, (index, start, end))
        assert call.id is not None
        self.finished.append(ToolCall(call.id, name.text, "".join(call.parts)))

    def abandon(self, call: Call, end: int) -> None:
        if call.name and self.is_dropped(call):
            self._drop(call, call.name, end)
        elif call.name:
            call.id = self._ids.id_for(call.id)
            self.unfinished.append(ToolCall(call.id, call.name.text, "".join(call.parts)))
        else:
            self.out.mark(call.start, end, "dropped")

    def is_dropped(self, call: Call) -> bool:
        return self._drop_unknown and call.name is not None and self._is_unknown(call.name)

    def _is_unknown(self, name: Lexeme) -> bool:
        return self.schemas is not None and name.text not in self.schemas

    def _drop(self, call: Call, name: Lexeme, end: int) -> None:
        message = f"The tool {excerpt(name.text)} was not offered, so the call was dropped."
        self.out.report(Diagnostic("unknown_tool", message, call.start, end))
        self.out.mark(call.start, end, "dropped")

    def _send(self, call: Call, name: Lexeme) -> int:
        index = call.index = self._next_index
        self._next_index += 1
        call.id = self._ids.id_for(call.id)
        start, end = call.queued or (name.start, name.end)
        self.out.events += (
            new_event(CallStart, (index, call.id, name.text, name.start, name.end)),
            new_event(Arguments, (index, "".join(call.parts), start, end)),
        )
        if self._is_unknown(name):
            message = f"The tool {excerpt(name.text)} was not offered."
            self.out.report(Diagnostic("unknown_tool", message, name.start, name.end))
        return index
