"""Carries a literal from its reader to the part of the call that it is."""

from ..buffer import Buffer
from ..events import Diagnostic
from ..readers.dialects import MalformedError
from ..readers.literal import LiteralReader, read_whole
from ..readers.scalars import excerpt
from ..readers.strings import unquote
from ..states import Sink, State
from ..terminals import Lexeme
from .calls import Call, Calls

# Looking a member up on its enum costs as much as a call.
_NAME, _ID, _ARGUMENTS, _VALUE = Sink.NAME, Sink.ID, Sink.ARGUMENTS, Sink.VALUE
_FATES = {_NAME: "name", _ID: "name"}


def identify(calls: Calls, call: Call, sink: Sink, text: str, start: int, end: int) -> None:
    """Give the call its name or its id, of which `text` is the JSON."""
    if sink is _ID:
        if call.index is None and text != '""' and (text[0] == '"' or text.isdigit()):
            call.id = unquote(text) if text[0] == '"' else text
            calls.commit(call)
        return
    if call.name:
        raise MalformedError("it has a second name")
    if text[0] != '"' or text == '""':
        raise MalformedError(f"its name is {excerpt(text)}, which is no tool's name")
    call.name = Lexeme(unquote(text), start, end, {})
    calls.commit(call)


class LiteralField:
    """One literal of `call`, which starts at the buffer's position."""

    def __init__(self, buffer: Buffer, calls: Calls, call: Call, state: State) -> None:
        sink = state.sink
        is_object = sink is _ARGUMENTS and buffer.text[buffer.pos] in state.dialect.objects
        # Anything else is only useful whole.
        self.streams = is_object or sink is _VALUE
        self.start = buffer.base + buffer.pos
        # It is sent together with the start of the value.
        self._lead = call.lead if sink is _VALUE else ""
        self.reader = LiteralReader(buffer, state.dialect, is_object)
        self.sink = sink
        self._buffer = buffer
        self._calls = calls
        self._call = call
        self._log = calls.out.log
        self._dialect = state.dialect
        if is_object:
            calls.open_arguments(call)

    @property
    def unsent_from(self) -> int:
        return self.reader.held_from if self.streams else self.start

    @property
    def is_streaming(self) -> bool:
        """Whether what its reader releases is sent just as it is."""
        return self.streams and not self._lead

    def read_after(self, json: str) -> bool:
        """Like `read`, after plain items that were taken at the start of the buffer."""
        if not self._buffer.pos:
            return self.read()
        self.reader.release(json)
        return self.read(self._buffer.base)

    def read(self, start: int | None = None) -> bool:
        """Read as far as possible, and say whether the literal is complete."""
        buffer, reader = self._buffer, self.reader
        before = buffer.base + buffer.pos
        start = reader.waiting_from if start is None else start
        try:
            reader.read()
        finally:  # What came before a fault is sent too.
            if self._log is not None:
                self._calls.out.mark(before, buffer.offset, _FATES.get(self.sink, "argument"))
            if reader.released and self.streams:
                text = self._lead + "".join(reader.released)
                self._lead, reader.released = "", []
                self._calls.write(
                    self._call, text, before if start is None else start, reader.released_to
                )
            if reader.diagnostics:
                self._report()
        if not reader.done:
            return False
        if self.sink is not _VALUE:
            self._deliver("".join(reader.released), buffer.base + buffer.pos)
        return True

    def _report(self) -> None:
        for diagnostic in self.reader.diagnostics:
            self._calls.tentative.report(diagnostic)
        self.reader.diagnostics.clear()

    def _deliver(self, text: str, end: int) -> None:
        if self.streams:
            self._call.brace = (end - 1, end)
        elif self.sink in _FATES:
            identify(self._calls, self._call, self.sink, text, self.start, end)
        elif self.sink is _ARGUMENTS:
            self._quoted_arguments(text, end)
        else:
            self._ignore(end)

    def _ignore(self, end: int) -> None:
        call = self._call
        start, call.waiting_from = call.waiting_from or self.start, None
        message = "This key is not part of a call, so it was dropped with its value."
        self._calls.tentative.report(Diagnostic("stray_text", message, start, end))
        self._calls.out.mark(start, end, "dropped")

    def _quoted_arguments(self, text: str, end: int) -> None:
        """Arguments given as a string of JSON. Blank and `null` mean that there are none."""
        calls = self._calls
        inner = unquote(text).strip() if text[0] == '"' else text
        if inner in ("", "null") and calls.tentative.start is None:
            inner = "{}"
        if not inner.startswith("{"):
            raise MalformedError(f"its arguments are {excerpt(text)}, which is not an object")
        members, diagnostics = read_whole(inner, self._dialect, members=True)
        calls.open_arguments(self._call)
        calls.write(self._call, members, self.start, end)
        for kind, message, _, _ in diagnostics:
            calls.tentative.report(Diagnostic(kind, message, self.start, end))
