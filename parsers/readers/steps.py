"""The steps that read any JSON, Python or Gemma literal, a piece at a time, and write it as JSON.

Invariants:

- What has been released, plus `suffix`, is always a whole value. So a comma or key waits in
  `_waiting` until its value starts, and a number until it ends.
- While a key is being read, or a Python `(` or `{` has not shown its kind, a gate is shut and
  everything waits.
- A step gets the next character, or `""` once the stream has ended. It consumes text or changes the
  step, and returns false only when it needs more text or the literal is complete.
"""

import re
from collections.abc import Callable

from ..buffer import BLANKS, Buffer
from ..events import Diagnostic
from .dialects import Dialect, MalformedError
from .items import Place
from .scalars import excerpt, scalar_to_json
from .strings import StringReader, escape, string_reader, unquote

# Clients decode arguments with recursive parsers, and Python's gives up at about 1,000 levels.
MAX_DEPTH = 256

CLOSERS = {"[": "]", "{": "}", "(": ")"}
_SCALAR = re.compile(r"[\w.+-]+").match
_BARE_KEY = re.compile(r"[^:,<(){}\[\]\n]+").match
# Shared by all arrays, which never add to it.
_NO_KEYS: set[str] = set()
_STRING_PREFIXES = ("r", "R", "u", "U")


class Frame:
    """An open bracket."""

    __slots__ = (
        "count",
        "in_key",
        "item",
        "item_offset",
        "keys",
        "kind",
        "later",
        "opener",
        "openers",
        "slot",
    )
    # Where in `_waiting` its opener stands, and where the current item starts.
    slot: int
    item: int
    item_offset: int

    def __init__(self, opener: str, openers: str, kind: str | None, later: Place | None) -> None:
        self.opener = opener
        # All that are open, down to this one.
        self.openers = openers
        # How JSON opens it: `[` or `{`, or `None` while that is not known.
        self.kind = kind
        # Where its later items stand, if JSON opens it in the same way.
        self.later = later
        self.keys: set[str] = _NO_KEYS if kind == "[" else set()
        self.count = 0
        self.in_key = False


class StepReader:
    """With `members`, the value is a call's arguments object, whose braces the call writes."""

    def __init__(self, buffer: Buffer, dialect: Dialect, members: bool = False) -> None:
        self.done = False
        self.diagnostics: list[Diagnostic] = []
        self.string: StringReader | None = None
        # The JSON that is ready for the caller to take, and where its input ends.
        self.released: list[str] = []
        self.released_to = 0
        # Where the input starts that has been read and not released, if there is any.
        self.waiting_from: int | None = None
        self._places = places = dialect.places
        self.place: Place | None = places.top
        self._waiting: list[str] = []
        self._buffer = buffer
        self._dialect = dialect
        self._members = members
        self._step: Callable[[StepReader, str], bool] = StepReader._value
        self._frames: list[Frame] = []
        self._scalar: list[str] = []
        self._gates = 0
        self._owed_frames = 0
        self._owed_quote = False

    def _end_with_the_stream(self) -> None:
        while self._buffer.final and self._step in _ENDED_BY_A_STOP and self._step(self, ""):
            pass

    # What a debugger shows.

    @property
    def stack(self) -> list[str]:
        brackets = self._frames[-1].openers if self._frames else ""
        return [*brackets, self.string.quote] if self.string else [*brackets]

    @property
    def suffix(self) -> str:
        closers = '"' if self._owed_quote else ""
        for frame in self._frames[self._members : self._owed_frames][::-1]:
            closers += "}" if frame.kind == "{" else "]"
        return closers

    @property
    def held_from(self) -> int:
        return self._buffer.offset if self.waiting_from is None else self.waiting_from

    @property
    def held_reason(self) -> str:
        if self._step is StepReader._rest_of_scalar:
            return "A number or word waits until it ends, because more of it may follow."
        if self._step is StepReader._next_string:
            return "Python joins adjacent strings, so this one may go on."
        if self._gates and not (self._gates == 1 and self._frames[-1].in_key):
            return "This Python bracket has not yet shown which kind of value it opens."
        if self.waiting_from is not None:
            return "A comma and key wait for the start of their value."
        return "An escape or a quote waits until it is complete."

    @property
    def streaming_string(self) -> StringReader | None:
        """The string that is being read, if its text is released as it comes."""
        return self.string if not self._gates and self._step is StepReader._string else None

    # Writing.

    def _wait(self) -> None:
        """Hold the input from here on."""
        if self.waiting_from is None:
            self.waiting_from = self._buffer.base + self._buffer.pos

    def _write(self, text: str, quote_open: bool = False) -> None:
        if self._gates:
            self._waiting.append(text)
            return
        if self._waiting:
            self.released += self._waiting
            self._waiting = []
        self.released.append(text)
        self.waiting_from = None
        self.released_to = self._buffer.base + self._buffer.pos
        self._owed_frames = len(self._frames)
        self._owed_quote = quote_open

    # Values.

    def _value(self, char: str) -> bool:
        buffer, dialect = self._buffer, self._dialect
        if char in dialect.quotes:
            return self._begin_string(char, '"')
        self._wait()
        quoted = buffer.is_at(dialect.token) if dialect.token else False
        if quoted is not False:
            return quoted is not None and self._begin_string(dialect.token, '"')
        if char in "[{" or (char == "(" and (dialect.python or self._at_arguments)):
            return self._open(char)
        if not _SCALAR(char):
            raise _unexpected(char, "a value")
        self._step = StepReader._rest_of_scalar
        return True

    @property
    def _at_arguments(self) -> bool:
        return self._members and not self._frames

    def _end_value(self, text: str) -> bool:
        self._write(text)
        self._step = StepReader._after_item
        self.done = not self._frames
        return not self.done

    def _rest_of_scalar(self, char: str) -> bool:
        buffer, python = self._buffer, self._dialect.python
        if piece := _SCALAR(buffer.text, buffer.pos):
            self._scalar.append(piece[0])
            buffer.pos = piece.end()
            if buffer.pos == len(buffer.text):
                return True
            char = buffer.text[buffer.pos]
        elif not char and (self._frames or not buffer.stopped):
            return False
        text = "".join(self._scalar)
        if python and text in ("-", "+") and char and char in BLANKS:
            buffer.pos += 1
            return True
        self._scalar = []
        if python and text in _STRING_PREFIXES and char in ("'", '"'):
            return self._begin_string(char, '"', raw=text in "rR")
        if python and char == "(" and text == "set":
            buffer.pos += 1
            self._step = StepReader._end_of_empty_set
            return True
        return self._end_value(scalar_to_json(text, self._dialect))

    def _end_of_empty_set(self, char: str) -> bool:
        if char != ")":
            raise MalformedError("set(…) is a call, and only literals are read")
        self._buffer.pos += 1
        return self._end_value("[]")

    # Strings.

    def _begin_string(self, quote: str, written: str, raw: bool = False) -> bool:
        dialect = self._dialect
        self.string = string_reader(quote, dialect, raw)
        self._buffer.pos += len(quote)
        self._write(written, True)
        self._step = StepReader._triple_quote if dialect.python else StepReader._string
        return True

    def _triple_quote(self, char: str) -> bool:
        buffer, string = self._buffer, self.string
        assert string
        ahead = buffer.text[buffer.pos : buffer.pos + 2]
        if ahead in ("", string.quote) and not buffer.stopped:
            return False
        if ahead == string.quote * 2:
            buffer.pos += 2
            self.string = string_reader(char * 3, self._dialect, string.raw)
        self._step = StepReader._string
        return True

    def _string(self, char: str) -> bool:
        buffer, string = self._buffer, self.string
        assert string
        closes = char == string.first and (char == string.quote or buffer.is_at(string.quote))
        if not closes:
            piece = None if closes is None else string.read(buffer)
            if piece is not None:
                self._write(piece, True)
            return piece is not None
        self.string = None
        if self._dialect.python:
            self._wait()
            self._step = StepReader._next_string
        buffer.pos += len(string.quote)
        return self._dialect.python or self._end_value('"')

    def _next_string(self, char: str) -> bool:
        buffer = self._buffer
        prefix = char if char in _STRING_PREFIXES else ""
        quote = buffer.text[buffer.pos + 1 : buffer.pos + 2] if prefix else char
        if not quote and (self._frames or not buffer.stopped):
            return False
        if quote not in ("'", '"'):
            return self._end_value('"')
        buffer.pos += len(prefix)
        return self._begin_string(quote, "", raw=prefix in ("r", "R"))

    # Arrays and objects.

    def _open(self, char: str) -> bool:
        if len(self._frames) - self._members >= MAX_DEPTH:
            raise MalformedError(f"it nests deeper than {MAX_DEPTH} levels", "too_deep")
        self._buffer.pos += 1
        outermost = self._at_arguments
        known = char == "[" or outermost or not self._dialect.python
        kind = "{" if outermost else char if known else None
        openers = self._frames[-1].openers + char if self._frames else char
        self._frames.append(frame := Frame(char, openers, kind, self._later_in(char, kind)))
        frame.slot = len(self._waiting)
        self._gates += not known
        self._write("" if outermost or not known else char)
        self._step = StepReader._item
        return True

    def _later_in(self, opener: str, kind: str | None) -> Place | None:
        return self._places.later[opener] if opener == kind else None

    def _decide(self, frame: Frame, kind: str) -> None:
        frame.kind = self._waiting[frame.slot] = kind
        frame.later = self._later_in(frame.opener, kind)
        self._gates -= 1

    def _item(self, char: str) -> bool:
        frame, dialect = self._frames[-1], self._dialect
        if char == CLOSERS[frame.opener] and (not frame.count or dialect.python):
            if frame.kind is None:
                self._decide(frame, "{" if frame.opener == "{" else "[")
            return self._close(frame)
        if frame.kind == "{":
            if char != '"' and not (dialect.python or dialect.token):
                raise _unexpected(char, "a key in double quotes")
            frame.in_key = True
            self._gates += 1
        self._wait()
        if frame.count:
            self._waiting.append(", ")
        frame.count += 1
        frame.item, frame.item_offset = len(self._waiting), self._buffer.base + self._buffer.pos
        self._step = step = StepReader._key if frame.in_key and dialect.token else StepReader._value
        return step(self, char)

    def _key(self, _: str) -> bool:
        quoted = self._buffer.is_at(self._dialect.token)
        if quoted is not None:
            quoted = quoted or self._buffer.is_at('"')
            self._step = StepReader._value if quoted else StepReader._bare_key
        return quoted is not None

    def _bare_key(self, char: str) -> bool:
        buffer = self._buffer
        if piece := _BARE_KEY(buffer.text, buffer.pos):
            self._scalar.append(piece[0])
            buffer.pos = piece.end()
            return True
        key = "".join(self._scalar).strip()
        self._scalar = []
        if not key:
            raise _unexpected(char, "a key")
        return self._end_value(f'"{escape(key)}"')

    def _after_item(self, char: str) -> bool:
        frame = self._frames[-1]
        if frame.in_key or (frame.kind is None and frame.opener + char == "{:"):
            return self._end_key(frame, char)
        if char != "," and char != CLOSERS[frame.opener]:
            raise _unexpected(char, f"',' or '{CLOSERS[frame.opener]}'")
        if frame.kind is None:
            # Parentheses around one value, with no comma, only group it.
            self._decide(frame, "" if char == ")" else "[")
            if char == ",":
                self._write("")
        if char != ",":
            return self._close(frame)
        self._wait()
        self._buffer.pos += 1
        self._step = StepReader._item
        return True

    def _end_key(self, frame: Frame, char: str) -> bool:
        if char != ":":
            raise _unexpected(char, "':'")
        key = "".join(self._waiting[frame.item :])
        if key[0] != '"':
            if key[0] in "[{":
                raise MalformedError("JSON cannot hold a container as a key")
            key = f'"{key}"'
        self._waiting[frame.item :] = (key, ": ")
        if frame.kind is None:
            self._decide(frame, "{")
        else:
            self._gates -= 1
        frame.in_key = False
        name = unquote(key)
        if name in frame.keys:
            self.diagnostics.append(repeated_key(name, frame.item_offset, self._buffer.offset))
        frame.keys.add(name)
        self._buffer.pos += 1
        self._step = StepReader._value
        return True

    def _close(self, frame: Frame) -> bool:
        self._buffer.pos += 1
        self._frames.pop()
        return self._end_value("" if self._at_arguments else CLOSERS.get(frame.kind or "", ""))


# The steps before which blanks mean nothing, and those that can end a value with no more text.
BETWEEN_TOKENS = {
    StepReader._value,
    StepReader._end_of_empty_set,
    StepReader._next_string,
    StepReader._item,
    StepReader._after_item,
}
_ENDED_BY_A_STOP = {StepReader._rest_of_scalar, StepReader._next_string}


def _unexpected(char: str, expected: str) -> MalformedError:
    return MalformedError(f"expected {expected} but found {excerpt(char)}")


def repeated_key(key: str, start: int, end: int) -> Diagnostic:
    message = f"The key {excerpt(key)} is repeated. Most clients keep its last value."
    return Diagnostic("repeated_key", message, start, end)
