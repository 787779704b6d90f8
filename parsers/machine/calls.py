"""The life of a call: when it is first sent, under which index and id, and how it ends."""

import os
import random
from dataclasses import dataclass
from functools import cache
from json.encoder import encode_basestring

from ..definition import Ids
from ..events import Arguments, CallEnd, CallStart, Diagnostic, new_event
from ..message import ToolCall
from ..readers.literal import repeated_key
from ..readers.scalars import excerpt
from ..schema import Parameters
from .lexer import Hit
from .output import Output


@dataclass(slots=True)
class Call:
    """The call writes its own outer braces, so that a failed one never leaves valid JSON."""

    start: int
    parts: list[str]
    keys: set[str]
    name: Hit | None = None
    id: str | None = None
    # Given when the first delta is sent.
    index: int | None = None
    opened: bool = False
    # The text may yet carry an id, so the first delta waits for it until the arguments open.
    awaits_id: bool = False
    # The input range of the arguments that were read before the call could be sent.
    queued: tuple[int, int] | None = None
    # Where a comma or key starts that waits for its value.
    waiting_from: int | None = None
    # The input range of the brace that closed the arguments, if the format has one.
    brace: tuple[int, int] | None = None


class Calls:
    def __init__(
        self,
        out: Output,
        ids: Ids,
        *,
        schemas: dict[str, Parameters] | None,
        stream: bool,
        drop_unknown: bool,
        id_seed: int | str | None,
    ) -> None:
        self.finished: list[ToolCall] = []
        self.unfinished: list[ToolCall] = []
        self.schemas = schemas
        self.stream = stream
        self._out = out
        self._ids = ids
        self._drop_unknown = drop_unknown
        self._random_bytes = os.urandom if id_seed is None else random.Random(id_seed).randbytes
        self._next_index = 0
        self._next_number = 0

    def maybe_send(self, call: Call) -> None:
        """Send a committed call's first delta, if all that goes in it is known."""
        if not call.name or call.index is not None or not self.stream:
            return
        if (call.opened or call.id is not None or not call.awaits_id) and not self.is_dropped(call):
            self._send(call, call.name)

    def lead(self, call: Call, key: Hit) -> str:
        """The JSON that goes before the value of `key`."""
        comma = ", " if len(call.parts) > 1 else ""
        if key.text in call.keys:
            self._out.report(repeated_key(key.text, key.start, key.end))
        call.keys.add(key.text)
        return f"{comma}{encode_basestring(key.text)}: "

    def write(self, call: Call, text: str, start: int, end: int) -> None:
        if not text:
            return
        if call.waiting_from is not None:
            start, call.waiting_from = call.waiting_from, None
        call.parts.append(text)
        if call.index is None:
            call.queued = (call.queued[0] if call.queued else start, end)
        else:
            self._out.events.append(new_event(Arguments, (call.index, text, start, end)))

    def finish(self, call: Call, name: Hit, start: int, end: int) -> None:
        if self.is_dropped(call):
            self._drop(call, name, end)
            return
        index = self._send(call, name) if call.index is None else call.index
        call.waiting_from = None
        self.write(call, "}", *(call.brace or (start, end)))
        self._out.events.append(new_event(CallEnd, (index, start, end)))
        self.finished.append(ToolCall(self._id(call), name.text, "".join(call.parts)))

    def abandon(self, call: Call, end: int) -> None:
        if call.name and self.is_dropped(call):
            self._drop(call, call.name, end)
        elif call.name:
            self.unfinished.append(ToolCall(self._id(call), call.name.text, "".join(call.parts)))
        else:
            self._out.mark(call.start, end, "dropped")

    def is_dropped(self, call: Call) -> bool:
        return self._drop_unknown and call.name is not None and self._is_unknown(call.name)

    def _is_unknown(self, name: Hit) -> bool:
        return self.schemas is not None and name.text not in self.schemas

    def _drop(self, call: Call, name: Hit, end: int) -> None:
        message = f"The tool {excerpt(name.text)} was not offered, so the call was dropped."
        self._out.report(Diagnostic("unknown_tool", message, call.start, end))
        self._out.mark(call.start, end, "dropped")

    def _send(self, call: Call, name: Hit) -> int:
        index = call.index = self._next_index
        self._next_index += 1
        start, end = call.queued or (name.start, name.end)
        self._out.events += (
            new_event(CallStart, (index, self._id(call), name.text, name.start, name.end)),
            new_event(Arguments, (index, "".join(call.parts), start, end)),
        )
        if self._is_unknown(name):
            message = f"The tool {excerpt(name.text)} was not offered."
            self._out.report(Diagnostic("unknown_tool", message, name.start, name.end))
        return index

    def _id(self, call: Call) -> str:
        ids = self._ids
        if call.id is None and ids.length is not None:
            letters = self._random_bytes(ids.length).translate(_letter_for_byte(ids.alphabet))
            call.id = ids.prefix + letters.decode()
        elif call.id is None:
            call.id = str(self._next_number)
        if call.id.isdecimal() and len(call.id) < 10:
            self._next_number = max(self._next_number, int(call.id) + 1)
        return call.id


@cache
def _letter_for_byte(alphabet: str) -> bytes:
    return (alphabet * 256)[:256].encode()
