"""Turns a template's history into what its model would write after the generation prompt."""

from functools import cached_property

from .lexemes import (
    closers_like,
    first_pieces,
    is_marker,
    leading_blanks,
    length_in_common,
    pieces,
    shared_end,
    squeezed,
    trailing_blanks,
)
from .thinking import Thinking, maybe_thinking
from .turns import ANSWER, CALLING, CONTENT, UNKNOWN_END, VALUES, Renderer, Turn

_TWO_CALLS = Turn(calls=CALLING.calls * 2)


class Speaker:
    """A template, with its thinking block and the ends of its turns."""

    def __init__(self, renderer: Renderer) -> None:
        self.renderer = renderer
        self.template = renderer.template
        self.thinking = maybe_thinking(renderer)
        self.header = renderer.header()
        self._turns: dict[str, str | None] = {}

    @cached_property
    def starts_in_reasoning(self) -> bool:
        prompt = squeezed(self.renderer.prompt())
        return bool(self.thinking and prompt.endswith(squeezed(self.thinking.open)))

    def output(self, turn: Turn) -> str | None:
        """With the token that ends it, if that is known. `None` if the template refuses it."""
        text = self._maybe_turn(turn)
        if text is None:
            return None
        block, body = self._split(text)
        body, stop = self._until_stop(body, turn)
        stop = stop or (self.call_stop if turn.calls else self.answer_stop)
        return self._block(block, turn) + body + stop.replace(UNKNOWN_END, "")

    def body(self, turn: Turn) -> str | None:
        """Without its thinking block and the token that ends it."""
        text = self._maybe_turn(turn)
        return text and self._until_stop(self._split(text)[1], turn)[0]

    @cached_property
    def stops(self) -> list[str]:
        return [*dict.fromkeys(filter(None, (self.answer_stop, self.call_stop)))]

    @cached_property
    def answer_stop(self) -> str:
        ending = pieces(self._ending(ANSWER, CONTENT))
        # A template that adds `eos_token` after the last turn has already ended it.
        later = pieces(self._ending(ANSWER, CONTENT, followed=True))
        if len(ending) > 1 and ending[-1] in (UNKNOWN_END, self._named_end):
            before = self.renderer.prompt(generating=False)
            return ending[-2] if ending[-2] in before else ending[-1]
        if ending and not is_marker(ending[-1]):
            # Markers of an unknown shape are told apart by what also ends a call.
            shared = shared_end(ending[-1], self._ending(CALLING, VALUES[0]).rstrip()).strip()
            return shared if len(shared) > 2 else ending[-1]
        return next(iter(ending[::-1] or later), "")

    @cached_property
    def call_stop(self) -> str:
        ending = self._ending(CALLING, VALUES[0])
        last = next(reversed(pieces(ending)), "")
        if self.answer_stop and self.answer_stop in ending + self.unwritten_end:
            return self.answer_stop
        closers = [c for p in pieces(self._maybe_turn(CALLING) or "") for c in closers_like(p)]
        answers_end = self._ending(ANSWER, CONTENT).strip()
        if answers_end and is_marker(last) and last not in closers and self._ends_calls(last):
            return last
        later = self._ending(CALLING, VALUES[0], followed=True)
        added = pieces(later[length_in_common(later, ending) :])
        return added[0] if added and is_marker(added[0]) else ""

    @cached_property
    def unwritten_end(self) -> str:
        """What ends a turn of two calls, if the template forgets it after a single call."""
        one, two = (self._ending(turn, VALUES[0]).rstrip() for turn in (CALLING, _TWO_CALLS))
        is_forgotten = self.answer_stop not in one and self.answer_stop in two
        return two.removeprefix(one) if is_forgotten and two.startswith(one) else ""

    @cached_property
    def turn_start(self) -> str:
        """The first marker of the assistant's header."""
        header = pieces(self.header) or pieces(self.renderer.prompt())[1:]
        if self.thinking and header[:1] in ([self.thinking.open], [self.thinking.close]):
            header = pieces(self.renderer.prompt(generating=False))[-1:]
        return header[0] if header else ""

    @property
    def _named_end(self) -> str | None:
        return self.template.named_tokens.get("eos_token")

    def _ends_calls(self, marker: str) -> bool:
        """Whether it comes only once, however many calls there are."""
        text = self._maybe_turn(_TWO_CALLS) or ""
        return text.count(marker) <= 1 or marker + self.header in text

    def _ending(self, turn: Turn, last_word: str, followed: bool = False) -> str:
        """What stands after the turn's last word, up to the header of another turn."""
        ending = (self.renderer.history(turn, followed=followed) or "").rpartition(last_word)[2]
        skipped = len(first_pieces(ending))
        if self.turn_start and (start := ending.find(self.turn_start, skipped)) >= 0:
            return ending[:start]
        if self.renderer.always_followed and not followed and not turn.calls:
            return first_pieces(ending)
        return ending

    def _until_stop(self, body: str, turn: Turn) -> tuple[str, str]:
        first_call = max(body.find(turn.calls[0].name), 0) if turn.calls else 0
        next_turn = body.find(self.turn_start) if self.turn_start else -1
        # A stop token may be a part of what opens a call, unless another turn starts there.
        start = 0 if 0 <= next_turn < first_call else first_call
        found = [(body.find(stop, start), stop) for stop in (*self.stops, UNKNOWN_END)]
        is_own = body[next_turn:].startswith(self.header or self.turn_start)
        if turn.calls and next_turn > first_call and is_marker(self.turn_start) and not is_own:
            found.append((next_turn, ""))
        end, stop = min((pair for pair in found if pair[0] >= 0), default=(len(body), ""))
        return body[:end], stop

    def _maybe_turn(self, turn: Turn) -> str | None:
        if (key := repr(turn)) not in self._turns:
            self._turns[key] = self._maybe_after_header(turn)
        return self._turns[key]

    def _maybe_after_header(self, turn: Turn) -> str | None:
        renderer = (turn.reasoning and self.thinking and self.thinking.renderer) or self.renderer
        history = renderer.history(turn)
        if history is None:
            return None
        header = self._header(renderer.prompt(turn))
        end = length_in_common(history, header)
        if squeezed(history[:end]) != squeezed(header):
            # The template puts something else, such as instructions, last of all.
            own = header[header.rfind(self.turn_start) :].strip()
            end = history.find(own) + len(own) if own and own in history else end
        text = history[end:] + (self.unwritten_end if len(turn.calls) == 1 else "")
        blanks = len(shared_end(leading_blanks(text), trailing_blanks(header)))
        return text[blanks:]

    def _header(self, prompt: str) -> str:
        for marker in (self.thinking.close, self.thinking.open) if self.thinking else ():
            # Where reasoning is a message of its own, its closer holds the next header.
            if prompt.rstrip().endswith(marker) and self.turn_start not in pieces(marker)[1:]:
                prompt = prompt.rstrip().removesuffix(marker)
        return prompt

    def _split(self, text: str) -> tuple[str, str]:
        """The thinking block that it starts with, and the rest."""
        if not self.thinking or not text.lstrip().startswith(self.thinking[:2]):
            return "", text
        block, closer, body = text.partition(self.thinking.close)
        if not closer:
            return "", text.lstrip().removeprefix(self.thinking.open).lstrip()
        return block + closer + leading_blanks(body), body.lstrip()

    def _block(self, rendered: str, turn: Turn) -> str:
        """What the model writes of the thinking block, given how history renders it."""
        if self.thinking is None:
            return ""
        inside = rendered.replace(self.thinking.open, "").replace(self.thinking.close, "")
        shown = bool(inside.strip())
        if not shown and (turn.reasoning or self.starts_in_reasoning):
            rendered = _spelled(self.thinking, turn.reasoning)
        elif not shown:
            return ""
        if not self.starts_in_reasoning:
            return rendered
        inside = rendered.partition(self.thinking.open)[2]
        return inside.removeprefix(trailing_blanks(self.renderer.prompt()))


def _spelled(thinking: Thinking, reasoning: str) -> str:
    after_open, before_close, after_close = thinking.padding
    return f"{thinking.open}{after_open}{reasoning}{before_close}{thinking.close}{after_close}"
