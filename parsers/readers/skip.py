"""Passes over the rest of a malformed call, so that what follows it can still be read."""

import re
from collections.abc import Callable

from ..buffer import Buffer
from .steps import CLOSERS

_INSIDE_STRING = re.compile(r"""[^"'\\\n]+""").match
# Bounded, because a terminal may cut it short, and the rest is then read again.
_NO_QUOTE_OR_BRACKET = re.compile(r"""[^"'(){}\[\]]{1,256}""").match

_PlainUntil = Callable[[str, int, int], int]


class Skipper:
    """Follows the quotes and brackets of text that is known to be broken.

    One unescaped quote must not turn the rest of the output inside out. So a quote opens a string
    only where a value could start, and a line break ends a string.
    """

    def __init__(self, stack: list[str], *, by_brackets: bool, token: str = "") -> None:
        last = stack[-1] if stack else ""
        self.quote = last if last == token else last[:1] if last.startswith(('"', "'")) else ""
        self._token = token
        self.done = False
        self._owed = [CLOSERS[entry[-1]] for entry in stack if entry[-1] in CLOSERS]
        self._by_brackets = by_brackets
        self._value_may_start = True
        self._escaped = False

    def step(self, buffer: Buffer, plain_until: _PlainUntil) -> bool:
        """Consume a character or a run of them, and say false if more text is needed.

        Outside a string, `plain_until` says where in a range a terminal may start.
        """
        char = buffer.text[buffer.pos]
        at_token = buffer.is_at(self._token) if self._token else False
        if at_token is None and not buffer.final:
            return False
        if at_token:
            buffer.pos += len(self._token)
            self.quote = "" if self.quote == self._token else self._token
        elif not self.quote:
            self._outside_string(buffer, char, plain_until)
        elif self.quote == self._token:
            buffer.pos = self._before_token(buffer, len(buffer.text))
        else:
            self._inside_string(buffer, char)
        return True

    def _inside_string(self, buffer: Buffer, char: str) -> None:
        run = None if self._escaped or self._token else _INSIDE_STRING(buffer.text, buffer.pos)
        buffer.pos = run.end() if run else buffer.pos + 1
        if char in (self.quote, "\n") and not self._escaped:
            self.quote = ""
            self._value_may_start = False
        self._escaped = char == "\\" and not self._escaped

    def _before_token(self, buffer: Buffer, end: int) -> int:
        """Where the next token may start, after this character and no later than `end`."""
        found = buffer.text.find(self._token[0], buffer.pos + 1, end) if self._token else -1
        return end if found < 0 else found

    def _outside_string(self, buffer: Buffer, char: str, plain_until: _PlainUntil) -> None:
        end = buffer.pos + 1
        if run := _NO_QUOTE_OR_BRACKET(buffer.text, buffer.pos):
            end = plain_until(buffer.view, end, self._before_token(buffer, run.end()))
        elif char in "\"'" and self._value_may_start:
            self.quote = char
        elif char in CLOSERS and self._by_brackets:
            self._owed.append(CLOSERS[char])
        elif char in ")]}" and self._by_brackets:
            closer = ""
            while self._owed and closer != char:
                closer = self._owed.pop()
            self.done = not self._owed
            if closer != char:
                return  # it closes something outside the call
        if passed := buffer.text[buffer.pos : end].rstrip():
            self._value_may_start = passed[-1] in "[{(,:="
        buffer.pos = end
