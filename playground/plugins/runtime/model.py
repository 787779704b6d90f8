"""A format as one model's tokenizer spells it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

from parsers import Reasoning, StreamParser
from parsers.inspection import Format, as_spelled_in, text_of

from .queries import TAIL, Queries

# What a prompt did with the thinking block. With `model`, it left that to the model.
Thinking = Literal["open", "closed", "model"]

# A run of tokens that is decoded alone may gain or lose these at its ends.
_UNSURE = " \ufffd"


class Model:
    """With no tokenizer, markers are matched as text and no stop token is known."""

    def __init__(self, format: Format, tokenizer: Any = None) -> None:
        self.tokenizer = tokenizer
        vocabulary = dict(tokenizer.get_vocab()) if tokenizer is not None else {}
        if format.suffix and vocabulary:
            heads = tuple(head for head, _ in format.suffix.tokens)
            format = as_spelled_in(" ".join(t for t in vocabulary if t.startswith(heads)), format)
        self.format = format
        # The tokens that a server would leave out of the text, had the parser not asked for them.
        hidden = _flagged_as_special(tokenizer, vocabulary)
        # A plain word may be one token in one place and several in another.
        markers = {vocabulary[t]: t for t in format.tokens if t in vocabulary and not t.isalpha()}
        self.special = {**hidden, **markers}
        literals = "\0".join(format.literals)
        self.foreign = {number: text for number, text in hidden.items() if text not in literals}
        # The special tokens that mean something in this format.
        self.markers = {n: text for n, text in self.special.items() if n not in self.foreign}
        self.hidden_markers = [text for n, text in hidden.items() if n not in self.foreign]
        ends = [getattr(tokenizer, "eos_token_id", None), *map(vocabulary.get, format.stops)]
        self.stop_ids = frozenset(number for number in ends if isinstance(number, int))
        self.header_ids = frozenset(vocabulary[t] for t in format.headers if t in vocabulary)
        self.spellings = [pair for block in format.thinking_blocks for pair in block.spellings]

    @cached_property
    def queries(self) -> Queries:
        return Queries(self)

    def has_stopped(self, last_ids: Sequence[int]) -> bool:
        """Whether the model ended the turn itself. If not, take the output for cut off."""
        return len(last_ids) > 0 and last_ids[-1] in self.stop_ids

    def decode(self, ids: Sequence[int]) -> str:
        """With every marker written out, even one that the tokenizer decodes to nothing."""
        return "".join(
            (self._decode_run(run) if run else "") + self.special.get(number, "")
            for run, number in self._runs(ids)
        )

    def thinking_after(self, prompt_ids: Sequence[int], *, continues: bool = False) -> Thinking:
        """With `continues`, the prompt ends inside a turn that the model is to go on with."""
        start = self.turn_start(prompt_ids) if continues else max(len(prompt_ids) - TAIL, 0)
        return self.thinking_after_text(self.decode(prompt_ids[start:]), continues=continues)

    def thinking_after_text(self, prompt: str, *, continues: bool = False) -> Thinking:
        """Only the end counts: earlier turns have blocks too, and users may quote the markers."""
        end = prompt.rstrip()
        if not self.spellings or end.endswith(tuple(closer for _, closer in self.spellings)):
            return "closed"
        if end.endswith(tuple(opener for opener, _ in self.spellings)):
            return "open"
        answer_opener = text_of(self.format.layout.content[0]).strip()
        if answer_opener and end.endswith(answer_opener):
            return "closed"
        if not continues:
            return "model"
        start = max(prompt.rfind(opener) for opener, _ in self.spellings)
        return "open" if start >= 0 and self.ends_in_reasoning(prompt[start:]) else "closed"

    def ends_in_reasoning(self, text: str) -> bool:
        parser = StreamParser(self.format, starts_in_reasoning=False)
        parser.feed(text)
        return any(type(event) is Reasoning for event in parser.feed("\0"))

    def turn_start(self, ids: Sequence[int]) -> int:
        bounds = self.header_ids | self.stop_ids
        return next((at + 1 for at in reversed(range(len(ids))) if ids[at] in bounds), 0)

    def pieces(self, text: str, ids: Sequence[int]) -> Iterator[tuple[str, Sequence[int]]]:
        """A chunk, cut so that each special token stands alone. Its text may have been skipped."""
        at = 0
        for run, number in self._runs(ids):
            if number is None:
                break
            token = self.special[number]
            start = self._end_of_run(text, at, run, token) if run else at
            yield text[at:start], ()
            at = start + len(token) * text.startswith(token, start)
            yield text[start:at], (number,)
        yield text[at:], ()

    def _end_of_run(self, text: str, start: int, run: Sequence[int], token: str) -> int:
        decoded = self._decode_run(run)
        sure = decoded.strip(_UNSURE)
        if (found := text.find(sure, start)) < 0:
            return text.find(token, start) if token in text[start:] else len(text)
        end = after = found + len(sure)
        while after < len(text) and text[after] in _UNSURE:
            after += 1
        if text.startswith(token, after):
            return after
        return min(after, end + len(decoded) - len(decoded.rstrip(_UNSURE)))

    def _runs(self, ids: Sequence[int]) -> Iterator[tuple[Sequence[int], int | None]]:
        """Each run of ordinary tokens, with the special one after it."""
        start = 0
        for at, number in enumerate(ids):
            if number in self.special:
                yield ids[start:at], number
                start = at + 1
        yield ids[start:], None

    def _decode_run(self, run: Sequence[int]) -> str:
        return str(self.tokenizer.decode(list(run)))


def _flagged_as_special(tokenizer: Any, vocabulary: dict[str, int]) -> dict[int, str]:
    """`all_special_tokens` has only those with a role, such as padding."""
    listed = getattr(tokenizer, "all_special_tokens", None) or ()
    added = getattr(tokenizer, "added_tokens_decoder", None) or {}
    found = {vocabulary[text]: text for text in listed if text in vocabulary}
    return found | {number: token.content for number, token in added.items() if token.special}
