"""Gives chunks to the machine, and keeps from it those that only go on with what it was reading.

Where the machine stops, one test can tell whether the next chunk is just more of the same:

- of text or of a string, which is the `fast_path`, and which `StreamParser.feed` takes itself;
- of a terminal that is not whole yet;
- of plain items in a call's arguments.

Each gives exactly the events that the machine would. Any other chunk goes to the machine.
"""

from collections.abc import Callable

from ..events import Arguments, Event, new_event
from ..readers.dialects import JSON
from ..readers.items import SUSPECTS
from ..readers.literal import LiteralReader
from ..readers.strings import escape, string_reader
from ..states import Sink
from .driver import Machine
from .fast_path import FastPath

Events = tuple[Event, ...]

_RAW_VALUE = Sink.RAW_VALUE
_VERBATIM = string_reader('"', JSON, False).verbatim.fullmatch
# Text that has been read stays in the buffer while a terminal arrives, up to this much.
_MOST_KEPT = 200


class Feeder:
    # These two are for `_more_items`.
    _reader: LiteralReader
    _in_string: FastPath

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.fast_path: FastPath | None = None
        # What reads a chunk of ordinary tokens that the fast path does not accept.
        self.next: Callable[[Feeder, str], Events] = Feeder.read
        self._buffer, self._out = machine.buffer, machine.out
        # Where the fast path opened, in the input and in the buffer's history.
        self._opened_at = self._chunks_before = 0

    def read(self, text: str, view: str | None = None) -> Events:
        """With the machine. `view` has the special tokens masked, if there are any."""
        if self.fast_path is not None or self.next is not Feeder.read:
            self.close()
        self._buffer.extend(text, view or text)
        self.machine.run()
        return self._reopen()

    def close(self) -> None:
        """Tell the machine of all that has passed it by."""
        buffer, path = self._buffer, self.fast_path
        if self.next is Feeder._more_items:
            buffer.view, buffer.history = buffer.text, [buffer.text]
        elif path is not None and path.event is None:
            text = "".join(buffer.history[self._chunks_before :])
            self.machine.write(text, self._opened_at, buffer.base)
        elif path is not None and self._out.log is not None:
            self._out.mark(self._opened_at, buffer.base, path.fate)
        self.fast_path, self.next = None, Feeder.read

    def catch_up(self) -> None:
        """Read what a lazy buffer has left unread, for a look at the state. That sends nothing."""
        buffer, context = self._buffer, self.machine.context
        if buffer.is_lazy:
            self.close()
            buffer.is_lazy = False
            self.machine.run()
            if context.literal:
                context.literal.read()
            buffer.is_lazy = True

    def _reopen(self) -> Events:
        """Choose the way of the next chunk, and give the events of this one."""
        machine, buffer, events = self.machine, self._buffer, self._out.events
        context = machine.context
        literal, call = context.literal, context.call
        if machine.awaited is not None:
            if buffer.pos < _MOST_KEPT:
                self.next = Feeder._more_of_a_terminal
        elif literal is not None:
            if call is not None and call.index is not None and literal.is_streaming:
                self._open_in_literal(literal.reader, call.parts, call.index)
        elif buffer.pos == len(buffer.text) and not context.skips_newlines:
            self._open_in_text()
        if not events:
            return ()
        self._out.events = []
        return tuple(events)

    def _open_in_literal(self, reader: LiteralReader, parts: list[str], index: int) -> None:
        buffer = self._buffer
        if reader.place is not None and buffer.is_lazy:
            buffer.drop_what_is_read()
            self.next, self._reader = Feeder._more_items, reader
            self._in_string = FastPath(SUSPECTS, _VERBATIM, parts, Arguments, index)
            if reader.place.is_in_string and not buffer.text:
                self.fast_path = self._in_string
        elif buffer.pos == len(buffer.text) and (string := reader.streaming_string):
            accepts = string.verbatim.fullmatch
            self._open(FastPath(string.suspects, accepts, parts, Arguments, index))

    def _open_in_text(self) -> None:
        state, context = self.machine.state, self.machine.context
        call, raw, channel = context.call, context.raw, context.channel
        if call is None:
            if state.is_prose and channel.begun:
                lexer = state.lexer
                self._open(FastPath(lexer.firsts, lexer.is_plain, channel.parts, channel.event))
        elif raw is not None and state.sink is _RAW_VALUE:
            firsts, is_plain = state.lexer.firsts, state.lexer.is_plain
            if raw.streams and call.index is not None:
                suspects = state.lexer.firsts_or_escaped
                self._open(FastPath(suspects, is_plain, call.parts, Arguments, call.index, escape))
            elif not (raw.streams or raw.is_blank) and self._buffer.is_lazy:
                self._open(FastPath(firsts, is_plain, self._buffer.history, None))

    def _open(self, path: FastPath) -> None:
        buffer, self.fast_path = self._buffer, path
        buffer.drop_what_is_read()
        if path.event is not None:  # Nothing is held, so no earlier chunk will be asked for.
            buffer.history.clear()
        self._opened_at, self._chunks_before = buffer.base, len(buffer.history)

    def _more_of_a_terminal(self, chunk: str) -> Events:
        machine, buffer = self.machine, self._buffer
        buffer.history.append(chunk)
        buffer.text = text = buffer.text + chunk
        buffer.view = view = buffer.view + chunk if buffer.special else text
        found = machine.awaited(view, buffer.pos)  # type: ignore[misc]
        if found is not None and found.lastgroup is None:
            return ()
        self.next = Feeder.read
        machine.run(found)
        return self._reopen()

    def _more_items(self, chunk: str) -> Events:
        """The buffer keeps only its `text` and `base` up to date."""
        buffer, self.fast_path = self._buffer, None
        buffer.text = text = buffer.text + chunk
        json, end, rest = self._reader.take_plain(text, 0)
        if not rest:
            return () if rest == 0 else self._finish_items(json, end)
        path, start = self._in_string, buffer.base
        buffer.text, buffer.base = text[rest:], start + rest
        if self._reader.place.is_in_string and not buffer.text:  # type: ignore[union-attr]
            self.fast_path = path
        if not json:
            return ()
        path.parts.append(json)
        return (new_event(Arguments, (path.index, json, start, start + end)),)

    def _finish_items(self, json: str, end: int) -> Events:
        """The machine reads on from `end`, and sends `json` with what it releases."""
        self.close()
        self._buffer.pos = end
        self.machine.run_after(json)
        return self._reopen()
