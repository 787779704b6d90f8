"""Patterns that take a whole plain item of a literal, with its comma and key, in one match.

An item is plain if JSON spells it the same way. The `lastgroup` of a match says what was found:

- `scalar`, `opener`, `closer`, or `word` for one of Python's three constants;
- `text`, for a string that goes on, or `quote` if it closes;
- `gap` or `key`, for the start of an item that runs to the end of the text. `StepReader` would
  release nothing for it, and find no fault.
"""

import re
from collections.abc import Callable

from ..terminals import MAX_BLANKS, MAX_NAME

# `re` takes several times as long over `(?:…)?` as over `(?:…|)`.
NUMBER = r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++|)(?:[eE][+-]?[0-9]++|)"
_GAP = rf"[ \t\r\n]{{0,{MAX_BLANKS}}}+"
_CHARACTER = r'[^"\\\x00-\x1f]'
_ESCAPE = r'\\["\\bfnrt]'
# The bound keeps the engine's backtracking memory constant.
_TEXT = rf"{_CHARACTER}*+(?:(?={_ESCAPE})(?:{_ESCAPE}{_CHARACTER}*+){{1,1000}}|)"
_KEY = rf"{_CHARACTER}{{1,{MAX_NAME}}}+"
_KEY_SO_FAR = rf'"(?:{_KEY}(?:"{_GAP}|)|)'
_ENDS = r"(?=[ \n,\]})])"
_WORD_SO_FAR = rf"[0-9A-Za-z.+-]{{0,{MAX_NAME}}}+"
# What JSON does not spell in the same way inside a string.
SUSPECTS = frozenset(['"', "\\", *map(chr, range(32))])


class Place:
    """Where the next item stands. Its `comma` is written before it."""

    def __init__(self, source: str, comma: str = "") -> None:
        self._source = source
        self.match: Callable[[str, int], re.Match[str] | None] = self._compile_and_match
        self.comma = comma
        # The usual ends of a chunk that need no match, to be known as the start of an item.
        self.separators = ("", comma[:1], comma)
        self.has_keys = "<key>" in source
        self.is_in_string = False
        # Where the item after that one stands, if there can be one.
        self.later: Place | None = None

    def _compile_and_match(self, text: str, pos: int) -> re.Match[str] | None:
        self.match = re.compile(self._source).match
        return self.match(text, pos)


# Where the steps must read, since only they know the limit on depth.
NOWHERE = Place("(?!)")


class Places:
    """All those of one dialect."""

    def __init__(self, *, python: bool, has_python_words: bool) -> None:
        scalar = f"(?>{NUMBER}|true|false|null){_ENDS}"
        word = f"(?:True|False|None){_ENDS}" if has_python_words else "(?!)"
        opens, closes, opener, so_far, quote_so_far = '"', '"', r"[\[{]", "", ""
        if python:
            # Two quotes may be the start of three, and a string may be joined to the next.
            opens, closes = '"(?!")', rf'"{_GAP}(?=[,\]}})])'
            quote_so_far = rf'|"{_GAP}\Z'
            # A brace may open a set.
            member = f'"{_KEY}"{_GAP}:{_GAP}'
            opener = rf"\[|\{{(?={_GAP}{member}(?:{scalar}|{word}|{opens}|\[))"
            so_far = rf"|\{{{_GAP}(?:{_KEY_SO_FAR}|{member}{_WORD_SO_FAR}|)\Z"
        maybe_quote = f"(?:(?P<quote>{closes})|)"
        value = (
            rf"(?:{_WORD_SO_FAR}\Z|(?P<scalar>{scalar})|(?P<text>{opens}{_TEXT}){maybe_quote}"
            rf"|(?P<opener>{opener})|(?P<word>{word}){so_far})"
        )

        def place(comma: str, closer: str) -> Place:
            start, lead = f"(?P<gap>{_GAP})", f",{_GAP}" * bool(comma)
            end = rf"|(?P<closer>\{closer})" * bool(closer)
            if closer != "}":
                return Place(rf"{start}(?:{lead}{value}{end}|\Z)", comma)
            member = rf'(?:"(?P<key>{_KEY})"{_GAP}:{_GAP}{value}|(?:{_KEY_SO_FAR}|)\Z)'
            return Place(rf"{start}(?:{lead}{member}{end}|\Z)", comma)

        self.top = place("", "")
        self.first = {"[": place("", "]"), "{": place("", "}")}
        self.later = {"[": place(", ", "]"), "{": place(", ", "}")}
        for bracket, later in self.later.items():
            self.first[bracket].later = later.later = later
        more = rf"(?={_CHARACTER}|{_ESCAPE}|{closes})(?P<text>{_TEXT}){maybe_quote}"
        self.in_string = Place(rf"(?P<gap>)(?:{more}|\\\Z{quote_so_far})")
        self.in_string.is_in_string = True
        # Where a string has only its opening quote so far.
        self.after_quote = Place(rf'(?P<gap>)(?!"){more}') if python else self.in_string
