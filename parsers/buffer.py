"""The input, as the lexer and the readers see it."""

BLANKS = " \t\r\n"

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

    __slots__ = ("base", "final", "history", "is_lazy", "pos", "special", "stopped", "text", "view")

    def __init__(self) -> None:
        self.text = self.view = ""
        self.base = self.pos = 0
        # The stream has ended; and if `stopped`, by the model's choice, so nothing is missing.
        self.final = self.stopped = False
        # The start of a plain item or of a shortcut may stay unread, to be taken whole later.
        # That changes no event, but leaves the state behind, so a debugger turns it off.
        self.is_lazy = True
        # The texts of the special tokens that the view masks.
        self.special: tuple[str, ...] = ()
        # The chunks, at least since the start of all that is held.
        self.history: list[str] = []

    @property
    def offset(self) -> int:
        """How much of the input has been consumed."""
        return self.base + self.pos

    @property
    def end(self) -> int:
        return self.base + len(self.text)

    def extend(self, text: str, view: str) -> None:
        self.history.append(text)
        pos, self.pos = self.pos, 0
        self.base += pos
        self.text = text = self.text[pos:] + text
        self.view = self.view[pos:] + view if self.special else text

    def end_stream(self, *, stopped: bool) -> None:
        self.final, self.stopped, self.is_lazy = True, stopped, False

    def is_at(self, token: str) -> bool | None:
        """Whether `token` comes next, or `None` if it is too early to say."""
        spelled = mask(token, self.special)
        ahead = self.view[self.pos : self.pos + len(spelled)]
        return ahead == spelled or (None if spelled.startswith(ahead) else False)

    def between(self, start: int, end: int) -> str:
        """Text that is still held, in time proportional to the chunks that it spans."""
        pieces = []
        right = self.end
        for chunk in reversed(self.history):
            if right <= start:
                break
            left = right - len(chunk)
            pieces.append(chunk[max(start - left, 0) : max(end - left, 0)])
            right = left
        return "".join(reversed(pieces))

    def drop_what_is_read(self) -> None:
        pos, self.pos = self.pos, 0
        self.base += pos
        self.text, self.view = self.text[pos:], self.view[pos:]
