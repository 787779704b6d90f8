"""The fast path: a chunk of plain text, or from inside a string, skips the machine."""

from collections.abc import Callable

from ..events import Arguments, Content, Reasoning

_FATES: dict[type | None, str] = {Content: "content", Reasoning: "reasoning", Arguments: "argument"}


class FastPath:
    """What to do with the next chunk, while the machine need not see it.

    A chunk passes if it has none of the `suspects`. One that has may still pass `accepts`,
    and is then rewritten by `escape` if there is one. It joins `parts`, and is sent as an `event`
    if there is one, for the call `index` if that is not `None`.
    """

    __slots__ = ("accepts", "escape", "event", "index", "parts", "suspects")

    def __init__(
        self,
        suspects: frozenset[str],
        accepts: Callable[[str], object],
        parts: list[str],
        event: type[Content | Reasoning | Arguments] | None,
        index: int | None = None,
        escape: Callable[[str], str] | None = None,
    ) -> None:
        self.suspects = suspects
        self.accepts = accepts
        self.parts = parts
        self.event = event
        self.index = index
        self.escape = escape

    @property
    def fate(self) -> str:
        return _FATES[self.event]
