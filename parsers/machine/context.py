"""All that is open in the output so far. The actions in `actions/` change it."""

from ..buffer import Buffer
from ..events import Citation, Content, Diagnostic, Reasoning
from ..readers.elements import ElementTree
from ..readers.raw import RawReader
from ..states import Level
from ..terminals import Lexeme
from .calls import Call, Calls
from .channel import Channel
from .literal_field import LiteralField
from .output import Output
from .tentative import Tentative


class Context:
    def __init__(self, buffer: Buffer, out: Output, tentative: Tentative, calls: Calls) -> None:
        self.buffer = buffer
        self.out = out
        self.tentative = tentative
        self.calls = calls
        self.citations: list[Citation] = []
        self.content = Channel(Content, out, self.citations)
        self.reasoning = Channel(Reasoning, out, self.citations)
        # Whichever of those two the state's text goes to.
        self.channel = self.content
        # The marker that opened each level, outermost first.
        self.stack: dict[Level, Lexeme] = {}
        self.call: Call | None = None
        # The value being read, if any: a JSON or Python literal, or raw text between tags.
        self.literal: LiteralField | None = None
        self.raw: RawReader | None = None
        # The elements around that raw text, in a format whose tags nest.
        self.tree: ElementTree | None = None
        # The newlines that come next are framing.
        self.skips_newlines = False

    @property
    def in_call(self) -> bool:
        return self.call is not None and self.tentative.start is None

    @property
    def current_call(self) -> Call:
        assert self.call, "a format's edges begin a call before they use it"
        return self.call

    @property
    def unsent_from(self) -> int:
        """Where the arguments start that have been read but not written."""
        if (waiting_from := self.current_call.waiting_from) is not None:
            return waiting_from
        return self.literal.unsent_from if self.literal else self.buffer.offset

    def open_since(self, offset: int) -> list[str]:
        """The tags, brackets and quotes that opened from `offset` on and are still open."""
        tags = [opener.text.strip() for opener in self.stack.values() if opener.start >= offset]
        if self.tree:
            tags += [element.tag.text.strip() for element in self.tree.open[1:]]
        return tags + self.literal.reader.stack if self.literal else tags

    def leave_call(self, start: int) -> None:
        """Forget the call, and all that opened from `start` on."""
        self.call = self.literal = self.raw = self.tree = None
        for level, opener in list(self.stack.items()):
            if opener.start >= start:
                del self.stack[level]

    def warn(self, at: Lexeme, kind: str, message: str) -> None:
        self.tentative.report(Diagnostic(kind, message, at.start, at.end))
