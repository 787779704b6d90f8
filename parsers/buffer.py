"""The input, as the lexer and the readers see it."""

import re

BLANKS = " \t\r\n"
_BLANK_RUN = re.compile(f"[{BLANKS}]*").match

# Unicode noncharacters, reserved for a program's internal use.
MARK, NOT_MARK = "\ufdd0", "\ufdd1"


def mask(text: str, special: tuple[str, ...]) -> str:
    """The view of `text`, if each of `special` in it is a real token."""
    for token in special:
        text = text.replace(token, MARK + token[1:])
    return text


class Buffer:
    """The unread text is `text[pos:]`, and `text[0]` stands at offset `base` of the whole input.

    `view` is `text` with its special tokens masked (see `tokens.stream`). Markers are matched
    against the view, and results are cut from the text.
    """

    __slots__ = ("_history", "base", "end", "final", "pos", "special", "stopped", "text", "view")

    def __init__(self) -> None:
        self.text = self.view = ""
        self.base = self.pos = self.end = 0
        # The stream has ended; and if `stopped`, by the model's choice, so nothing is missing.
        self.final = self.stopped = False
        # The texts of the special tokens that the view masks.
        self.special: tuple[str, ...] = ()
        self._history: list[str] = []

    @property
    def offset(self) -> int:
        """How much of the input has been consumed."""
        return self.end - len(self.text) + self.pos

    def extend(self, text: str, view: str) -> None:
        self._history.append(text)
        self.end += len(text)
        if self.pos < len(self.text):
            text, view = self.text[self.pos :] + text, self.view[self.pos :] + view
        self.text, self.view, self.pos = text, view, 0
        self.base = self.end - len(text)

    def peek_past_blanks(self) -> str:
        """Consume blanks and return the next character, or `""` if it has not arrived."""
        text, pos = self.text, self.pos
        if pos < len(text) and text[pos] in BLANKS:
            self.pos = pos = _BLANK_RUN(text, pos).end()  # type: ignore[union-attr]
        return text[pos] if pos < len(text) else ""

    def is_at(self, token: str) -> bool | None:
        """Whether `token` comes next, or `None` if it is too early to say."""
        spelled = mask(token, self.special)
        ahead = self.view[self.pos : self.pos + len(spelled)]
        return ahead == spelled or (None if spelled.startswith(ahead) else False)

    def between(self, start: int, end: int) -> str:
        """Text that is still held, in time proportional to the chunks that it spans."""
        pieces = []
        right = self.end
        for chunk in reversed(self._history):
            if right <= start:
                break
            left = right - len(chunk)
            pieces.append(chunk[max(start - left, 0) : max(end - left, 0)])
            right = left
        return "".join(reversed(pieces))

    def forget(self) -> None:
        """Nothing is held, so nothing read so far will be asked for again."""
        self._history.clear()
