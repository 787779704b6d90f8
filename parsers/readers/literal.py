"""Reads one JSON, Python or Gemma literal, and writes it as JSON.

Plain items, which are nearly all, are taken a whole one at a time. Anything else goes through the
steps that this inherits. Those alone would release the same text at the same chunk.
"""

from ..buffer import BLANKS, Buffer
from ..events import Diagnostic
from .dialects import PYTHON, Dialect, MalformedError
from .items import NOWHERE, Place
from .scalars import JSON_NUMBER, excerpt
from .steps import BETWEEN_TOKENS, MAX_DEPTH, Frame, StepReader
from .strings import string_reader

# The JSON of plain items is joined as it is found, which is linear only because of this bound.
_MOST_AT_ONCE = 2000
# One match may look two brackets ahead.
_DEEPEST = MAX_DEPTH - 1


class LiteralReader(StepReader):
    """While it is at a `place`, its frames are up to date, but not the steps' other state."""

    def read(self) -> None:
        """Read as far as possible. In a lazy buffer, the start of a plain item stays unread."""
        buffer = self._buffer
        while not self.done and buffer.pos < len(buffer.text):
            if self.place is not None:
                start = buffer.pos
                json, buffer.pos, rest = self.take_plain(buffer.text, start)
                if buffer.pos > start:
                    self.release(json)
                    if rest is None:
                        continue
                if rest is not None and buffer.is_lazy:
                    buffer.pos = rest
                    return
                self._resume_steps()
            if not self._read_by_steps():
                return
        if not (buffer.is_lazy or self.done):
            if self.place is not None:
                self._resume_steps()
            self._end_with_the_stream()

    # Nearly every chunk of a call's arguments comes here, and a call for each item would show.
    def take_plain(self, text: str, pos: int) -> tuple[str, int, int | None]:  # noqa: C901
        """The JSON of the plain items at `pos`, and where they end.

        If all that follows them may yet become one, the last is where that starts.
        """
        place, frames, json, size = self.place, self._frames, "", len(text)
        while place is not None and (found := place.match(text, pos)) is not None:
            kind = found.lastgroup
            if kind == "gap":
                self.place = place
                return json, pos, found.end(kind)
            if kind == "closer":
                frames.pop()
                if not frames:
                    json += "" if self._members else found[kind]
                    place, pos = None, found.end()
                    break
                json += found[kind]
                place = frames[-1].later
            else:
                if not place.has_keys:
                    json += place.comma
                elif (key := found["key"]) in frames[-1].keys:
                    break
                elif kind == "key":
                    self.place = place
                    return json, pos, found.end("gap")
                else:
                    frames[-1].keys.add(key)
                    json += f'{place.comma}"{key}": '
                if kind == "scalar":
                    json += found[kind]
                    place = place.later
                elif kind == "opener":
                    json += found[kind] if frames or not self._members else ""
                    place = self._open_plain(found[kind])
                elif kind == "text":
                    json += (string := found[kind])
                    place = self._places.after_quote if string == '"' else self._places.in_string
                else:
                    json += found["text"] + '"' if kind == "quote" else PYTHON.words[found["word"]]
                    place = frames[-1].later if frames else None
            pos = found.end()
            if place is not None and size - pos < 3 and text[pos:] in place.separators:
                self.place = place
                return json, pos, pos
            if len(json) > _MOST_AT_ONCE:
                break
        self.place = place
        if place is None and frames:
            self._resume_steps()
        elif place is None:
            self.done, self.string = True, None
        return json, pos, None

    def release(self, json: str) -> None:
        """Plain items, which end at the buffer's position."""
        self.released.append(json)
        self.released_to = self._buffer.base + self._buffer.pos

    def _open_plain(self, opener: str) -> Place:
        frames, places, openers = self._frames, self._places, opener
        if frames:
            frames[-1].count = 1
            openers = frames[-1].openers + opener
        frames.append(Frame(opener, openers, opener, places.later[opener]))
        return places.first[opener] if len(frames) < _DEEPEST else NOWHERE

    def _read_by_steps(self) -> bool:
        """Up to the next plain place. False if the reading ends before that."""
        buffer = self._buffer
        while buffer.pos < len(buffer.text):
            char, step = buffer.text[buffer.pos], self._step
            if char in BLANKS and step in BETWEEN_TOKENS:
                buffer.pos += 1
                continue
            self.place = None
            if not step(self, char):
                return False
            if not self._gates and len(self._frames) < _DEEPEST and (place := self._maybe_place()):
                self.place = place
                break
        return True

    def _maybe_place(self) -> Place | None:
        step, frames, string = self._step, self._frames, self.string
        if step is StepReader._string:
            is_plain = string and string.quote == '"' and not string.raw
            return self._places.in_string if is_plain else None
        if step is StepReader._after_item:
            return frames[-1].later
        is_first = step is StepReader._item and not frames[-1].count and frames[-1].later
        return self._places.first[frames[-1].opener] if is_first else None

    def _resume_steps(self) -> None:
        """With no place, it is after an item of a frame that is not plain."""
        place, frames = self.place, self._frames
        if place is self._places.top:
            return
        self._owed_frames, self._owed_quote, self.string = len(frames), False, None
        if place is None or place.comma:
            self._step = StepReader._after_item
        elif place.is_in_string or place is self._places.after_quote:
            self._step = StepReader._string if place.is_in_string else StepReader._triple_quote
            self._owed_quote, self.string = True, string_reader('"', self._dialect, False)
        else:
            self._step = StepReader._item
            return
        if frames:
            frames[-1].count = 1


def read_whole(text: str, dialect: Dialect, members: bool = False) -> tuple[str, list[Diagnostic]]:
    """The JSON for `text`, which must be exactly one literal, and what is odd about it."""
    if not members and JSON_NUMBER.fullmatch(text):
        return text, []
    buffer = Buffer()
    buffer.extend(text, text)
    buffer.end_stream(stopped=True)
    reader = LiteralReader(buffer, dialect, members)
    reader.read()
    if not reader.done or text[buffer.pos :].strip(BLANKS):
        raise MalformedError(f"{excerpt(text)} is not one whole {dialect.name} value")
    return "".join(reader.released), reader.diagnostics


def maybe_python_literal(text: str) -> str | None:
    """The JSON for `text`, if it is exactly one Python literal."""
    try:
        return read_whole(text, PYTHON)[0]
    except MalformedError:
        return None
