"""Tells special tokens from the same characters typed as ordinary ones.

The machine matches markers against a *view* of the text, in which the first character of every
real special token is replaced by `MARK`. The lexer spells its literals the same way, so typed
look-alikes never match. Special tokens that mean nothing to the format are cut out beforehand, and
offsets are then mapped back to the caller's text.
"""

import codecs
import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import TypeVar

from ..buffer import MARK, NOT_MARK
from ..events import Diagnostic, Event
from ..format import Format
from .align import Found, align

E = TypeVar("E", bound=Event)

_KEEP_TOKENS = "Decode with skip_special_tokens=False, or feed one token at a time."
_ONE_AT_A_TIME = "This format's tokens decode to no text, so feed one token at a time."


class TokenStream:
    """Turns chunks that come with token ids into text and its view."""

    def __init__(self, special_tokens: Mapping[int, str], format: Format, offset: int) -> None:
        self._texts = {number: text for number, text in special_tokens.items() if text}
        preserved = {
            text
            for text in self._texts.values()
            if any(text in literal for literal in format.literals)
        }
        self.preserved = tuple(sorted(preserved, key=lambda text: (-len(text), text)))
        self.diagnostics: list[Diagnostic] = []
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._remedy = _ONE_AT_A_TIME if format.needs_token_ids else _KEEP_TOKENS
        self._in_bytes = False
        self._offset = offset
        # For each token cut out: the machine's offset there, and the characters cut so far.
        self._cuts: list[int] = []
        self._cut_totals = [0]

    def passes_through(self, text: str, token_ids: Sequence[int] | None) -> bool:
        """Take a chunk of ordinary tokens as it is, if its text and offsets need no change."""
        if token_ids is None or self._cuts or MARK in text or self._in_bytes:
            return False
        if not self._texts.keys().isdisjoint(token_ids):
            return False
        self._offset += len(text)
        return True

    def decode(self, chunk: str | bytes, *, final: bool = False) -> str:
        """The bytes of a character that is split across tokens wait for the rest."""
        if isinstance(chunk, str):
            return self._decoder.decode(b"", True) + chunk if chunk else ""
        self._in_bytes = True
        return self._decoder.decode(chunk, final)

    def read(self, text: str, token_ids: Sequence[int] | None) -> tuple[str, str]:
        texts, views = [], []
        pos = 0
        for start, end, token in self._find(text, token_ids):
            plain = text[pos:start]
            texts.append(plain)
            views.append(plain.replace(MARK, NOT_MARK))
            self._offset += len(plain)
            pos = end
            if token in self.preserved:
                texts.append(token)
                views.append(MARK + token[1:])
                self._offset += len(token)
            elif end > start:
                self._cut(token)
        rest = text[pos:]
        self._offset += len(rest)
        return "".join(texts) + rest, "".join(views) + rest.replace(MARK, NOT_MARK)

    def locate(self, event: E) -> E:
        """The same event, with its range in the caller's text."""
        if not self._cuts:
            return event
        start = event.start + self._cut_totals[bisect_right(self._cuts, event.start)]
        end = event.end + self._cut_totals[bisect_left(self._cuts, event.end)]
        return event._replace(start=start, end=max(start, end))  # type: ignore[return-value]

    def _cut(self, token: str) -> None:
        start = self._offset + self._cut_totals[-1]
        message = f"The special token {token!r} is not part of this format, so it was dropped."
        self.diagnostics.append(Diagnostic("special_token", message, start, start + len(token)))
        self._cuts.append(self._offset)
        self._cut_totals.append(self._cut_totals[-1] + len(token))

    def _find(self, text: str, token_ids: Sequence[int] | None) -> list[Found]:
        if token_ids is not None:
            tokens = [self._texts.get(number) for number in token_ids]
            return align(text, tokens, self.preserved, self._remedy)
        spelled = re.finditer("|".join(map(re.escape, self.preserved)) or "(?!)", text)
        return [(match.start(), match.end(), match[0]) for match in spelled]
