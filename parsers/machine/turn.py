"""What is open in the model's turn, and the actions that edges perform on it.

Each action takes the terminal that was matched; an edge without one passes an empty range.
"""

from ..definition import Level, Typing
from ..events import Citation, Content, Diagnostic, Reasoning
from ..readers.dialects import MalformedError
from ..readers.raw import ANY_JSON, STRING, RawReader
from ..readers.scalars import excerpt
from ..schema import ANY_TYPE
from ..tape import Tape
from .calls import Call, Calls
from .channel import Channel
from .fields import Field
from .lexer import Hit
from .output import Output

_BLOCK = Level.BLOCK


class Turn:
    def __init__(self, tape: Tape, out: Output, calls: Calls) -> None:
        self.tape = tape
        self.out = out
        self.calls = calls
        self.citations: list[Citation] = []
        self.content = Channel(Content, out, self.citations)
        self.reasoning = Channel(Reasoning, out, self.citations)
        self.channel = self.content
        self.stack: dict[Level, Hit] = {}
        self.call: Call | None = None
        # The value being read, if any.
        self.field: Field | None = None
        self.raw: RawReader | None = None
        # The JSON for the last key, which the next value takes with it.
        self.lead = ""
        self._key = Hit("", 0, 0, {})
        self.swallowing = False
        # Where the text starts that may yet be a call or prose, and what is held back with it.
        self.tentative_from: int | None = None
        self._tentative_diagnostics: list[Diagnostic] = []

    @property
    def in_call(self) -> bool:
        return self.call is not None and self.tentative_from is None

    @property
    def current(self) -> Call:
        assert self.call, "a format's edges begin a call before they use it"
        return self.call

    @property
    def unsent_from(self) -> int:
        """Where the arguments start that have been read but not written."""
        if (waiting_from := self.current.waiting_from) is not None:
            return waiting_from
        if self.field:
            return self.field.reader.held_from if self.field.streams else self.field.start
        return self.tape.offset

    def open_since(self, offset: int) -> list[str]:
        """The tags, brackets and quotes that opened from `offset` on and are still open."""
        tags = [hit.text.strip() for hit in self.stack.values() if hit.start >= offset]
        return tags + self.field.reader.stack if self.field else tags

    def report(self, diagnostic: Diagnostic) -> None:
        if self.tentative_from is None:
            self.out.report(diagnostic)
        else:
            self._tentative_diagnostics.append(diagnostic)

    # Text and tags.

    def keep(self, hit: Hit) -> None:
        self.content.write(hit.text, hit.start, hit.end)

    def swallow_newlines(self, _: Hit) -> None:
        self.swallowing = True

    def warn(self, hit: Hit, kind: str, message: str) -> None:
        self.report(Diagnostic(kind, message, hit.start, hit.end))

    def open(self, hit: Hit, level: Level) -> None:
        if level in self.stack or level is _BLOCK:
            self.close(hit, level)
        self.stack[level] = hit.captures.get("opener", hit)

    def close(self, _: Hit, level: Level) -> None:
        """Close `level`, if it is open, and all that is inside it."""
        while level in self.stack:
            self.stack.popitem()
        if level is _BLOCK:
            self.channel.abandon_citation()

    def abandon(self, hit: Hit, level: Level) -> None:
        """Close `level`, whose closer is missing."""
        if opener := self.stack.get(level):
            self.warn(opener, "unclosed", f"{excerpt(opener.text.strip())} is never closed.")
            self.close(hit, level)

    def stray_closer(self, hit: Hit, level: Level | None = None) -> None:
        """Close `level`; the closer is stray if that is not open."""
        if level and level in self.stack:
            self.close(hit, level)
            return
        self.warn(hit, "stray_closer", f"{hit.text.strip()} closes nothing, so it was dropped.")
        self.out.mark(hit.start, hit.end, "dropped")

    def begin_citation(self, hit: Hit) -> None:
        self.channel.begin_citation(hit)

    def end_citation(self, hit: Hit) -> None:
        if not self.channel.end_citation(hit):
            self.stray_closer(hit)

    # Tentative text.

    def hold(self, hit: Hit) -> None:
        if self.tentative_from is None:
            self.tentative_from = hit.start

    def give_back(self, hit: Hit) -> None:
        """What was held, up to `hit`, is prose."""
        start, self.tentative_from = self.tentative_from, None
        if start is None:
            return
        self._leave_call(start)
        self._tentative_diagnostics.clear()
        self.stack.pop(Level.TAG, None)
        if start < hit.start:
            self.content.write(self.tape.between(start, hit.start), start, hit.start)

    def commit(self) -> None:
        """Send the call's first delta, as soon as it is certain and complete."""
        call = self.current
        if self.tentative_from is not None:
            if not (call.name and call.opened):
                return
            self._settle()
        self.calls.maybe_send(call)

    def discard(self, _: Hit) -> None:
        """What was held is not prose, and stays dropped."""
        self._settle()

    def _settle(self) -> None:
        self.tentative_from = None
        for diagnostic in self._tentative_diagnostics:
            self.out.report(diagnostic)
        self._tentative_diagnostics.clear()

    # Calls.

    def begin_call(self, hit: Hit) -> None:
        self.call = Call(hit.start, ["{"], set())
        if hit.captures:
            self.name_call(hit)

    def await_id(self, _: Hit) -> None:
        self.current.awaits_id = True

    def name_if_stopped(self, hit: Hit) -> None:
        """A name that runs to the end is only known to be whole if the model stopped by itself."""
        if self.tape.stopped:
            self.name_call(hit)

    def name_call(self, hit: Hit) -> None:
        call = self.current
        call.name = hit.captures.get("name", call.name)
        if "id" in hit.captures:
            call.id = hit.captures["id"].text
        self.commit()

    def open_arguments(self, _: Hit) -> None:
        if self.current.opened:
            raise MalformedError("it has a second set of arguments")
        self.current.opened = True
        self.commit()

    def wait(self, hit: Hit) -> None:
        self.current.waiting_from = hit.start

    def key(self, hit: Hit) -> None:
        call = self.current
        if not call.keys:
            self.open_arguments(hit)
        if call.waiting_from is None:
            call.waiting_from = hit.start
        self.lead = self.calls.lead(call, hit.captures["key"])
        self._key = hit.captures["key"]

    def begin_value(self, hit: Hit, typing: Typing) -> None:
        call, key = self.current, self._key.text
        schema = (self.calls.schemas or {}).get(call.name.text) if call.name else None
        types = schema.allowed_types(key) if schema else frozenset()
        may_nest = key in typing.nests and len(call.keys) == 1
        nests = may_nest and schema is not None and not schema.declares(key)
        if "type" in hit.captures:
            types = STRING if hit.captures["type"].text == typing.string else ANY_JSON
        elif not types and typing.guesses:
            types = ANY_TYPE
        elif not types:
            message = f"No schema gives a type for {excerpt(key)}, so it stays a string."
            self.warn(self._key, "no_schema", message)
            types = STRING
        self.raw = RawReader(self.lead, types, hit.end, nests=nests)
        self.calls.write(call, self.raw.begin(), hit.start, hit.end)

    def end_value(self, hit: Hit) -> None:
        assert self.raw
        text, diagnostics = self.raw.end(hit.start)
        self.calls.write(self.current, text, hit.start, hit.end if self.raw.streams else hit.start)
        self.raw = None
        for diagnostic in diagnostics:
            self.report(diagnostic)

    def finish_call(self, hit: Hit) -> None:
        call = self.current
        if not call.name or self.tentative_from is not None:
            self.fail(hit, "it names no tool")
            return
        self.calls.finish(call, call.name, hit.start, hit.end)
        self._leave_call(call.start)

    def fail(self, hit: Hit, reason: str, kind: str = "malformed_call") -> None:
        if self.tentative_from is not None:
            raise MalformedError(reason)
        call = self.current
        start = min(self.unsent_from, hit.start) if call.name else call.start
        end = min(max(hit.end, start + 1), self.tape.end)
        self.report(Diagnostic(kind, f"The call is malformed: {reason}.", start, end))
        self.abandon_call(hit.start)

    def abandon_call(self, end: int) -> None:
        call = self.current
        self.out.mark(self.unsent_from, end, "dropped")
        self.calls.abandon(call, end)
        self._leave_call(call.start)

    def _leave_call(self, start: int) -> None:
        self.call = self.field = self.raw = None
        self.stack = {level: opener for level, opener in self.stack.items() if opener.start < start}
