"""A template's calls, rendered with a slot for each part that varies."""

import json
import re
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from playground.templates.adapting import Json

from .lexemes import (
    ID,
    INDEX,
    KEY,
    NAME,
    NUMBER,
    SLOTS,
    VALUE,
    first_pieces,
    leading_blanks,
    shared_end,
    shared_start,
    trailing_blanks,
)
from .markers import marker, pair
from .speaker import Speaker
from .turns import CONTENT, IDS, KEYS, NAMES, ONE_CALL, VALUES, Call, Turn

_SLOT_OF_WORD = {
    word: slot
    for words, slot in ((NAMES, NAME), (KEYS, KEY), (VALUES, VALUE), (IDS, ID))
    for word in words
}
_WORD = re.compile("|".join(_SLOT_OF_WORD))


class Frame(NamedTuple):
    """What stands around all the calls, around each one, and between two."""

    begin: str
    open: str
    close: str
    between: str
    end: str

    def wrapper(self) -> Json | None:
        return pair(self.begin, self.end) if self.begin.strip() and self.end.strip() else None

    def call(self, opener: str, closer: str) -> Json:
        """Each call's markers, which take in half a wrapper and whatever joins two calls."""
        call = pair(opener, closer)
        if self.begin.strip() and not self.wrapper():
            first = first_pieces(re.split(f"[{SLOTS}]", opener)[0])
            rest = opener[len(first) :]
            lead = {"one_of": [[marker(self.begin), "{blanks}", marker(first)], marker(first)]}
            call["open"] = [lead, leading_blanks(rest), marker(rest)] if rest.strip() else lead
        tails = [self.between, *([] if self.wrapper() else [self.end])]
        if options := [marker(tail) for tail in tails if tail.strip()]:
            call["close"] = [call["close"], {"optional": ["{blanks}", {"one_of": options}]}]
        return call


def frames(first: str, between: str | None, last: str) -> list[Frame]:
    """The readings of the text before the first call, between two and after the last."""
    if between is None:
        return [Frame("", first, last, "", "")]
    found = []
    closer = shared_start(between, last).rstrip()
    opener = shared_end(first, between[len(closer) :]).lstrip()
    found.append((opener, closer))
    opener = shared_end(first, between).lstrip()
    found.append((opener, shared_start(between.removesuffix(opener), last).rstrip()))
    return [
        Frame(
            first.removesuffix(opener),
            opener,
            closer,
            between[len(closer) :].removesuffix(opener),
            last[len(closer) :],
        )
        for opener, closer in dict.fromkeys(found)
    ]


class CallText:
    def __init__(
        self, speaker: Speaker, before: str = "", after: str = "", one_closed_by: str = ""
    ) -> None:
        """`before` and `after` stand around the calls, and belong to the rest of the turn."""
        self._speaker, self._before, self._after = speaker, before, after
        self._closer = one_closed_by

    def of(self, *arguments: dict[str, Any]) -> str | None:
        """A call for each of the arguments. `None` unless the template writes them all."""
        text = self._maybe_uncounted(*arguments)
        for pattern, slot in self._counters if text else ():
            text = pattern.sub(slot, text or "")
        return text

    @cached_property
    def one(self) -> str:
        return self.of(ONE_CALL.arguments) or ""

    @cached_property
    def two(self) -> str | None:
        return self.of(ONE_CALL.arguments, ONE_CALL.arguments)

    @cached_property
    def after_content(self) -> str:
        """The blanks between content and the calls."""
        body = self._speaker.body(Turn(content=CONTENT, calls=(ONE_CALL,))) or ""
        gap = body.partition(CONTENT)[2]
        opener = self.one.strip()[:4]
        return trailing_blanks(gap.partition(opener)[0]) if opener and opener in gap else ""

    @cached_property
    def framing(self) -> str | None:
        around = (self.after_content, leading_blanks(self.one), trailing_blanks(self.one))
        return "newlines" if "\n" in "".join(around) else None

    def _maybe_uncounted(self, *arguments: dict[str, Any]) -> str | None:
        calls = tuple(map(Call, NAMES, arguments))
        text = self._speaker.body(Turn(calls=calls))
        if not text or not all(call.name in text for call in calls):
            return None
        if len(calls) > 1 and self._speaker.header and self._speaker.header in text:
            return None  # Each call is a message of its own.
        text = _WORD.sub(lambda word: _SLOT_OF_WORD[word[0]], text)
        if self._before and text.lstrip().startswith(self._before):
            text = text.lstrip().removeprefix(self._before)
        if self._after and text.rstrip().endswith(self._after):
            text = text.rstrip().removesuffix(self._after)
        return text + self._closer

    @cached_property
    def _counters(self) -> list[tuple[re.Pattern[str], str]]:
        """A call's position is a digit that goes up by one between the same two characters."""
        text = self._maybe_uncounted({}, {}, {}) or ""
        digits: dict[tuple[str, str], str] = {}
        for match in re.finditer(r"(?<!\d)\d(?!\d)", text):
            around = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
            digits[around] = digits.get(around, "") + match[0]
        slots = {"012": INDEX, "123": NUMBER}
        return [
            (re.compile(rf"(?<={re.escape(before)})\d(?={re.escape(after)})"), slots[seen])
            for (before, after), seen in digits.items()
            if seen in slots
        ]


def maybe_object(text: str, start: int) -> tuple[dict[str, Any], int] | None:
    """The JSON object that starts there, and where it ends."""
    with suppress(ValueError, RecursionError):
        return json.JSONDecoder().raw_decode(text, start) if text[start] == "{" else None
    return None
