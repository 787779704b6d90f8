"""Runs a format's states over the tape.

Invariants:

- Every decision rests only on text that more text cannot reinterpret, so chunking never changes
  the result.
- The tape only moves forwards. Between chunks, all that stays unread is the bounded start of a
  terminal or an escape.
- Each `_read_*` method consumes text or changes state, and returns false when it needs more text.
"""

import re
from collections.abc import Callable, Sequence

from ..definition import CONTENT, LITERAL_SINKS, Format, Sink
from ..events import Arguments, Diagnostic
from ..readers.dialects import MalformedError
from ..readers.scalars import excerpt
from ..readers.skip import Skipper
from ..readers.strings import escape
from ..tape import BLANKS
from ..terminals import label
from .fast_path import FastPath
from .fields import Field
from .lexer import Hit, hit_of
from .output import Journal, Move
from .patterns import Matcher, Vocabulary
from .program import Link, Node, nodes_for
from .turn import Turn

_NEWLINES = re.compile(r"\n*").match


class Machine:
    node: Node

    def __init__(self, format: Format, start: str, turn: Turn, vocabulary: Vocabulary) -> None:
        self.turn = turn
        self.tape = turn.tape
        self.out = turn.out
        # Where an end-of-turn token ended the stream.
        self.stopped_at: int | None = None
        self.fast_path: FastPath | None = None
        self._format = format
        self._vocabulary = vocabulary
        self._skipper: Skipper | None = None
        self._dropped: tuple[int, int] | None = None
        self._enter(nodes_for(format, vocabulary)[start])

    def match_by_id(self, special: tuple[str, ...]) -> None:
        self.tape.special = special
        nodes = nodes_for(self._format, self._vocabulary._replace(special=special))
        self.node = nodes[self.node.name]
        if not self.node.ready:
            self.node.compile()

    def start_log(self) -> Journal:
        log = self.out.journal = Journal()
        return log

    def mark_fast_path(self) -> None:
        """Log the fate of all the text since the machine last ran."""
        if fast_path := self.fast_path:
            tape = self.tape
            self.out.mark(tape.base + len(tape.text), tape.end, fast_path.fate)

    def maybe_fast_path(self) -> FastPath | None:
        """Open only while nothing is held, so that it gives just what the machine would."""
        turn, tape, node = self.turn, self.tape, self.node
        if tape.pos < len(tape.text) or turn.swallowing:
            return None
        call = turn.call
        if call is None:
            channel = turn.channel
            if channel.begun and node.is_prose:
                return FastPath(node.lexer.is_plain, channel.parts, channel.event)
        elif call.index is not None:
            if turn.field and turn.field.streams and (run := turn.field.reader.verbatim):
                return FastPath(run.fullmatch, call.parts, Arguments, call.index)
            if turn.raw and turn.raw.streams and node.sink is Sink.RAW_VALUE:
                return FastPath(node.lexer.is_plain, call.parts, Arguments, call.index, escape)
        return None

    def run(self) -> None:
        tape, turn = self.tape, self.turn
        size = len(tape.text)
        while tape.pos < size or (tape.final and turn.field):
            try:
                if turn.swallowing:
                    self._swallow_newlines()
                elif not _READERS[self.node.sink](self):
                    return
            except MalformedError as error:
                self._break(error, self._here())

    # Reading.

    def _read_text(self) -> bool:
        tape, lexer = self.tape, self.node.lexer
        matchers = lexer.final_matchers(self.turn.in_call) if tape.final else lexer.matchers
        pos = tape.pos
        found = lexer.search(tape.view, pos, matchers)
        tape.pos = stop = found.start() if found else len(tape.text)
        if stop > pos:
            self._write(tape.text[pos:stop], tape.base + pos, tape.base + stop)
        return found is not None and found.lastgroup is not None and self._take(found)

    def _write(self, text: str, start: int, end: int) -> None:
        turn = self.turn
        if turn.raw:
            turn.calls.write(turn.current, turn.raw.read(text), start, end)
            self.out.mark(start, end, "argument")
        elif self.node.is_stray:
            self._drop(text, start, end)
        else:
            turn.channel.write(text, start, end)

    def _read_terminal(self) -> bool:
        tape, node = self.tape, self.node
        if node.skips_blanks and tape.text[tape.pos] in BLANKS and not self._skip_blanks():
            return False
        matchers: Sequence[Matcher] = node.lexer.matchers
        if tape.final:
            matchers = node.lexer.final_matchers(self.turn.in_call or node.state.strict)
        for match in matchers:
            if found := match(tape.view, tape.pos):
                return found.lastgroup is not None and self._take(found)
        if not node.otherwise:
            expected = " or ".join(dict.fromkeys(label(edge.terminal) for edge in node.state.edges))
            raise MalformedError(f"expected {expected} at {excerpt(tape.text[tape.pos])}")
        return self._fall_through()

    def _read_literal(self) -> bool:
        turn = self.turn
        if not turn.field:
            if self.tape.text[self.tape.pos] in BLANKS and not self._skip_blanks():
                return False
            turn.field = Field(turn, self.node.state)
        if not turn.field.read():
            return False
        turn.field = None
        return self._fall_through()

    def _read_rest_of_call(self) -> bool:
        tape = self.tape
        skipper = self._skipper = self._skipper or Skipper([], by_brackets=False)
        lexer = self.node.lexer
        for match in lexer.final_matchers(patient=False) if tape.final else lexer.matchers:
            if not skipper.quote and (found := match(tape.view, tape.pos)):
                return found.lastgroup is not None and self._take(found)
        pos, start = tape.pos, tape.offset
        if not skipper.step(tape, lexer.plain_until):
            return False
        self._drop(tape.text[pos : tape.pos], start, tape.offset)
        return not skipper.done or self._fall_through()

    def _skip_blanks(self) -> bool:
        tape = self.tape
        start = tape.base + tape.pos
        char = tape.peek_past_blanks()
        self.out.mark(start, tape.base + tape.pos, "framing")
        return char != ""

    def _swallow_newlines(self) -> None:
        tape = self.tape
        start, tape.pos = _NEWLINES(tape.text, tape.pos).span()  # type: ignore[union-attr]
        self.out.mark(tape.base + start, tape.base + tape.pos, "framing")
        self.turn.swallowing = tape.pos == len(tape.text)

    # Transitions.

    def _take(self, match: re.Match[str]) -> bool:
        link = self.node.links[match.lastgroup]  # type: ignore[index]
        tape, journal = self.tape, self.out.journal
        tape.pos = match.end()
        hit = hit_of(match, link.captures, tape) if link.actions or journal else None
        if journal and hit:
            journal.mark_terminal(hit, link.ends_turn)
        if link.ends_stream:
            self.stopped_at = tape.base + match.start()
        else:
            self._follow(link, hit)
        return True

    def _fall_through(self) -> bool:
        for link in self.node.otherwise:
            if link.inside is None or link.inside in self.turn.stack:
                self._follow(link, self._here() if link.actions else None)
                return True
        raise AssertionError("a state's last `otherwise` edge has no condition")

    def _follow(self, link: Link, hit: Hit | None) -> None:
        if self._dropped:
            self.report_dropped()
        if hit:
            try:
                for action, details in link.actions:
                    action(self.turn, hit, *details)
            except MalformedError as error:
                self._break(error, hit)
                return
        if link.to:
            self._enter(link.to, link.move)

    def _enter(self, node: Node, move: Move | None = None) -> None:
        if move and self.out.journal:
            self.out.journal.moves.append(move)
        if not node.ready:
            node.compile()
        self.node = node
        self._skipper = None
        turn = self.turn
        turn.channel = turn.reasoning if node.is_reasoning else turn.content
        if node.passes_on:
            self._fall_through()

    def _here(self) -> Hit:
        offset = self.tape.offset
        return Hit("", offset, offset, {})

    # Bad output.

    def _break(self, error: MalformedError, hit: Hit) -> None:
        """The call is malformed at `hit`: it was prose if tentative, and is unfinished if not."""
        turn, node = self.turn, self.node
        if turn.tentative_from is not None:
            turn.give_back(self._here())
            self._enter(node.others[CONTENT], (node.name, "not a call", CONTENT))
            return
        broken = node.others[node.state.broken]
        skipper = Skipper(
            turn.open_since(turn.current.start),
            by_brackets=bool(broken.state.otherwise),
            token=broken.state.dialect.token,
        )
        turn.fail(hit, str(error), error.kind)
        self._enter(broken, (node.name, "malformed", broken.name))
        self._skipper = skipper

    def _drop(self, text: str, start: int, end: int) -> None:
        """Blanks at either end of a run of dropped text are framing."""
        self.out.mark(start, end, "framing")
        if text.strip():
            first = self._dropped[0] if self._dropped else end - len(text.lstrip())
            self._dropped = (first, start + len(text.rstrip()))

    def report_dropped(self) -> None:
        """One diagnostic for a whole run of dropped text, however it was chunked."""
        start, end = self._dropped or (0, 0)
        self._dropped = None
        if start == end:
            return
        if self.node.is_stray:
            kind, message = "stray_text", "This text is part of no call, so it was dropped."
        else:
            kind, message = "dropped", "The rest of the malformed call was dropped."
        self.turn.report(Diagnostic(kind, message, start, end))
        self.out.mark(start, end, "dropped")


_READERS: dict[Sink, Callable[[Machine], bool]] = {
    Sink.CONTENT: Machine._read_text,
    Sink.REASONING: Machine._read_text,
    Sink.RAW_VALUE: Machine._read_text,
    Sink.STRAY: Machine._read_text,
    Sink.BLANKS: Machine._read_terminal,
    Sink.NOTHING: Machine._read_terminal,
    Sink.REST_OF_CALL: Machine._read_rest_of_call,
    **dict.fromkeys(LITERAL_SINKS, Machine._read_literal),
}
