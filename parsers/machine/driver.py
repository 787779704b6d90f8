"""Runs a format's states over the buffer.

Invariants:

- Every decision rests only on text that more text cannot reinterpret, so chunking never changes
  the result.
- The buffer only moves forwards. Between chunks, all that stays unread is the bounded start of a
  terminal, an escape or a plain item.
- Each `_read_*` method consumes text or changes state, and returns false when it needs more text.
"""

import re
from collections.abc import Callable, Sequence

from ..buffer import BLANKS
from ..events import Diagnostic
from ..format import Format
from ..mentions import AFTER, BEFORE, REST_OF_TAG, judge_mention, judge_tag_start
from ..readers.dialects import MalformedError
from ..readers.skip import Skipper
from ..states import CONTENT, LITERAL_SINKS, Sink
from ..terminals import Lexeme, place
from .actions.calls import fail_call
from .actions.prose import give_back
from .compiled import CompiledEdge, CompiledState, compiled_states
from .context import Context
from .lexer import lexeme_of
from .literal_field import LiteralField
from .output import Move
from .patterns import Matcher, Vocabulary

_BLANK_RUN = re.compile(f"[{BLANKS}]*").match
_NEWLINES = re.compile(r"\n*").match


class Machine:
    state: CompiledState

    def __init__(
        self, format: Format, start: str, context: Context, vocabulary: Vocabulary
    ) -> None:
        self.context = context
        self.buffer = context.buffer
        self.out = context.out
        # Where an end-of-turn token ended the stream.
        self.stopped_at: int | None = None
        # Matches the terminal whose start is all that is unread, if the machine waits for one.
        self.awaited: Matcher | None = None
        self._format = format
        self._vocabulary = vocabulary
        self._skipper: Skipper | None = None
        self._dropped: tuple[int, int] | None = None
        self._enter(compiled_states(format, vocabulary)[start])

    def match_by_id(self, special: tuple[str, ...]) -> None:
        self.buffer.special = special
        states = compiled_states(self._format, self._vocabulary._replace(special=special))
        self.state = states[self.state.name]
        if not self.state.ready:
            self.state.compile()

    def run(self, awaited: re.Match[str] | None = None) -> None:
        """Read as far as possible. `awaited` is the match of what was awaited, if there is one."""
        buffer, context, self.awaited = self.buffer, self.context, None
        size = len(buffer.text)
        if awaited is not None and not self._take_if_used(awaited):
            return
        while buffer.pos < size or (buffer.final and context.literal):
            try:
                if context.skips_newlines:
                    self._skip_newlines()
                elif not _READERS[self.state.sink](self):
                    return
            except MalformedError as error:
                self._break(error, self._here())

    def run_after(self, json: str) -> None:
        """Go on from plain items that were taken at the start of the buffer."""
        literal = self.context.literal
        assert literal
        try:
            if not literal.read_after(json):
                return
            self.context.literal = None
            self._fall_through()
        except MalformedError as error:
            self._break(error, self._here())
        self.run()

    # Reading.

    def _read_text(self) -> bool:
        buffer, lexer = self.buffer, self.state.lexer
        view, pos = buffer.view, buffer.pos
        if view[pos] == "\n" and self.state.drops_newlines and self.out.log is None:
            buffer.pos = pos + 1
            return True
        if buffer.final:
            found = self._write_up_to(lexer.final_matchers(self.context.in_call))
        elif not (view[pos] in lexer.firsts and (found := lexer.match(view, pos))):
            found = self._write_up_to(lexer.matchers)
        if found is None:
            return False
        if found.lastgroup is None:
            self.awaited = lexer.match
            return False
        return self._take_if_used(found)

    def _write_up_to(self, matchers: Sequence[Matcher]) -> re.Match[str] | None:
        """The next terminal, once the text before it is written."""
        buffer = self.buffer
        pos = buffer.pos
        found = self.state.lexer.search(buffer.view, pos, matchers)
        buffer.pos = stop = found.start() if found else len(buffer.text)
        if stop > pos:
            self.write(buffer.text[pos:stop], buffer.base + pos, buffer.base + stop)
        return found

    def _take_if_used(self, match: re.Match[str]) -> bool:
        """Prose may only mention a marker."""
        edge = self.state.edges[match.lastgroup]  # type: ignore[index]
        if not (edge.may_be_mentioned and self.context.channel.parts):
            return self._take(match)
        buffer, (start, end) = self.buffer, match.span()
        is_tag_start = buffer.text[start] == "<" and buffer.text[end - 1] == "="
        judge = judge_tag_start if is_tag_start else judge_mention
        mentioned = buffer.text[start] not in BLANKS and judge(
            self.context.channel.tail(BEFORE),
            buffer.text[end : end + AFTER + REST_OF_TAG * is_tag_start],
            ended=buffer.final,
            # Thinking that ran on past its closer would swallow the answer.
            quoted_only=self.state.is_reasoning,
        )
        if mentioned:
            buffer.pos = end
            self.write(buffer.text[start:end], buffer.base + start, buffer.base + end)
        return mentioned is not None and (mentioned or self._take(match))

    def write(self, text: str, start: int, end: int) -> None:
        context = self.context
        if context.raw is not None:
            context.calls.write(context.current_call, context.raw.read(text), start, end)
            self.out.mark(start, end, "argument")
        elif self.state.is_stray:
            self._drop(text, start, end)
        else:
            context.channel.write(text, start, end)

    def _read_terminal(self) -> bool:
        buffer, state = self.buffer, self.state
        if state.shortcut and buffer.is_lazy and (found := state.shortcut(buffer.view, buffer.pos)):
            if found.lastgroup:
                return self._take(found)
            self.awaited = state.shortcut
            return False
        if state.skips_blanks and buffer.text[buffer.pos] in BLANKS and not self._skip_blanks():
            return False
        if not buffer.final and (found := state.lexer.match(buffer.view, buffer.pos)):
            if found.lastgroup:
                return self._take(found)
            self.awaited = state.lexer.match
            return False
        matchers: Sequence[Matcher] = state.lexer.matchers[1:]  # Those for the end of the turn.
        if buffer.final:
            matchers = state.lexer.final_matchers(self.context.in_call or state.row.strict)
        for match in matchers:
            if found := match(buffer.view, buffer.pos):
                return found.lastgroup is not None and self._take(found)
        if not state.otherwise:
            raise MalformedError(f"expected {state.row.expects}")
        return self._fall_through()

    def _read_literal(self) -> bool:
        context = self.context
        if not context.literal:
            buffer, state = self.buffer, self.state
            if buffer.text[buffer.pos] in BLANKS and not self._skip_blanks():
                return False
            context.literal = LiteralField(buffer, context.calls, context.current_call, state.row)
        if not context.literal.read():
            return False
        context.literal = None
        return self._fall_through()

    def _read_rest_of_call(self) -> bool:
        buffer = self.buffer
        skipper = self._skipper = self._skipper or Skipper([], by_brackets=False)
        lexer = self.state.lexer
        for match in lexer.final_matchers(patient=False) if buffer.final else lexer.matchers:
            if not skipper.quote and (found := match(buffer.view, buffer.pos)):
                return found.lastgroup is not None and self._take(found)
        pos, start = buffer.pos, buffer.offset
        if not skipper.step(buffer, lexer.plain_until):
            return False
        self._drop(buffer.text[pos : buffer.pos], start, buffer.offset)
        return not skipper.done or self._fall_through()

    def _skip_blanks(self) -> bool:
        buffer = self.buffer
        start, buffer.pos = _BLANK_RUN(buffer.text, buffer.pos).span()  # type: ignore[union-attr]
        if self.out.log is not None:
            self.out.mark(buffer.base + start, buffer.base + buffer.pos, "framing")
        return buffer.pos < len(buffer.text)

    def _skip_newlines(self) -> None:
        buffer = self.buffer
        start, buffer.pos = _NEWLINES(buffer.text, buffer.pos).span()  # type: ignore[union-attr]
        if self.out.log is not None:
            self.out.mark(buffer.base + start, buffer.base + buffer.pos, "framing")
        self.context.skips_newlines = buffer.pos == len(buffer.text)

    # Transitions.

    def _take(self, match: re.Match[str]) -> bool:
        edge = self.state.edges[match.lastgroup]  # type: ignore[index]
        buffer, lexeme = self.buffer, None
        start, buffer.pos = match.span()
        if (log := self.out.log) is not None:
            log.mark_terminal(lexeme := lexeme_of(match, edge.captures, buffer), edge.ends_turn)
        elif edge.actions:
            lexeme = lexeme_of(match, edge.captures, buffer)
        if edge.ends_stream:
            self.stopped_at = buffer.base + start
            return True
        return self._follow(edge, lexeme)

    def _fall_through(self) -> bool:
        for edge in self.state.otherwise:
            if edge.inside is None or edge.inside in self.context.stack:
                return self._follow(edge, self._here() if edge.actions else None)
        raise AssertionError("a state's last `otherwise` edge has no condition")

    def _follow(self, edge: CompiledEdge, lexeme: Lexeme | None) -> bool:
        if self._dropped is not None:
            self.report_dropped()
        if lexeme is not None:
            try:
                for action in edge.actions:
                    action(self.context, lexeme)
            except MalformedError as error:
                self._break(error, lexeme)
                return True
        state = edge.to
        if state is not None and edge.only_moves and state.ready and self.out.moves is None:
            self.state = state
        elif state:
            self._enter(state, edge.move)
        return True

    def _enter(self, state: CompiledState, move: Move | None = None) -> None:
        if move and self.out.moves is not None:
            self.out.moves.append(move)
        if not state.ready:
            state.compile()
        self.state = state
        self._skipper = None
        context = self.context
        context.channel = context.reasoning if state.is_reasoning else context.content
        if state.passes_on:
            self._fall_through()

    def _here(self) -> Lexeme:
        offset = self.buffer.offset
        return place(offset, offset)

    # Bad output.

    def _break(self, error: MalformedError, lexeme: Lexeme) -> None:
        """The call is malformed here: it was prose if tentative, and is unfinished if not."""
        context, state = self.context, self.state
        if context.tentative.start is not None:
            give_back(context, self._here())
            self._enter(state.others[CONTENT], (state.name, "not a call", CONTENT))
            return
        broken = state.others[state.row.broken]
        skipper = Skipper(
            context.open_since(context.current_call.start),
            by_brackets=bool(broken.row.otherwise),
            token=broken.row.dialect.token,
        )
        fail_call(context, lexeme, str(error), error.kind)
        self._enter(broken, (state.name, "malformed", broken.name))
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
        if self.state.is_stray:
            kind, message = "stray_text", "This text is part of no call, so it was dropped."
        else:
            kind, message = "dropped", "The rest of the malformed call was dropped."
        self.context.tentative.report(Diagnostic(kind, message, start, end))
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
