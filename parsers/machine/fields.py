"""Carries a literal from its reader to the part of the call that it is."""

from typing import TYPE_CHECKING

from ..definition import Sink, State
from ..events import Diagnostic
from ..readers.dialects import MalformedError
from ..readers.literal import LiteralReader, read_whole
from ..readers.scalars import excerpt
from ..readers.strings import unquote
from .lexer import Hit

if TYPE_CHECKING:
    from .turn import Turn

# Looking a member up on its enum costs as much as a call.
_NAME, _ID, _ARGUMENTS, _VALUE = Sink.NAME, Sink.ID, Sink.ARGUMENTS, Sink.VALUE
_FATES = {_NAME: "name", _ID: "name"}


class Field:
    """One literal, which starts at the tape's position."""

    def __init__(self, turn: "Turn", state: State) -> None:
        tape, sink = turn.tape, state.sink
        is_object = sink is _ARGUMENTS and tape.text[tape.pos] in state.dialect.objects
        # Anything else is only useful whole.
        self.streams = is_object or sink is _VALUE
        self.start = tape.base + tape.pos
        lead = turn.lead if sink is _VALUE else ""
        self.reader = LiteralReader(tape, state.dialect, lead, is_object)
        self.sink = sink
        self._turn = turn
        self._dialect = state.dialect
        if is_object:
            turn.open_arguments(Hit("", self.start, self.start, {}))

    def read(self) -> bool:
        """Read as far as possible, and say whether the literal is complete."""
        turn, reader = self._turn, self.reader
        tape = turn.tape
        before, waiting_from = tape.base + tape.pos, reader.waiting_from
        try:
            reader.read()
        finally:  # What came before a fault is sent too.
            if turn.out.journal:
                turn.out.mark(before, tape.base + tape.pos, _FATES.get(self.sink, "argument"))
            if self.streams and reader.released:
                text, reader.released = "".join(reader.released), []
                start = before if waiting_from is None else waiting_from
                turn.calls.write(turn.current, text, start, reader.released_to)
            if reader.diagnostics:
                self._report()
        if reader.done and self.sink is not _VALUE:
            self._deliver("".join(reader.released), tape.base + tape.pos)
        return reader.done

    def _report(self) -> None:
        for diagnostic in self.reader.diagnostics:
            self._turn.report(diagnostic)
        self.reader.diagnostics.clear()

    def _deliver(self, text: str, end: int) -> None:
        if self.streams:
            self._turn.current.brace = (end - 1, end)
        elif self.sink is _NAME:
            self._name(text, end)
        elif self.sink is _ID:
            self._id(text)
        elif self.sink is _ARGUMENTS:
            self._quoted_arguments(text, end)
        else:
            self._ignore(end)

    def _ignore(self, end: int) -> None:
        call = self._turn.current
        start, call.waiting_from = call.waiting_from or self.start, None
        message = "This key is not part of a call, so it was dropped with its value."
        self._turn.report(Diagnostic("stray_text", message, start, end))
        self._turn.out.mark(start, end, "dropped")

    def _name(self, text: str, end: int) -> None:
        call = self._turn.current
        if call.name:
            raise MalformedError("it has a second name")
        if text[0] != '"' or text == '""':
            raise MalformedError(f"its name is {excerpt(text)}, which is no tool's name")
        call.name = Hit(unquote(text), self.start, end, {})
        self._turn.commit()

    def _id(self, text: str) -> None:
        call = self._turn.current
        if call.index is None and text != '""' and (text[0] == '"' or text.isdigit()):
            call.id = unquote(text) if text[0] == '"' else text
            self._turn.commit()

    def _quoted_arguments(self, text: str, end: int) -> None:
        """Arguments given as a string of JSON. Blank and `null` mean that there are none."""
        turn = self._turn
        inner = unquote(text).strip() if text[0] == '"' else text
        if inner in ("", "null") and turn.tentative_from is None:
            inner = "{}"
        if not inner.startswith("{"):
            raise MalformedError(f"its arguments are {excerpt(text)}, which is not an object")
        members, diagnostics = read_whole(inner, self._dialect, members=True)
        turn.open_arguments(Hit("", self.start, end, {}))
        turn.calls.write(turn.current, members, self.start, end)
        for kind, message, _, _ in diagnostics:
            turn.report(Diagnostic(kind, message, self.start, end))
