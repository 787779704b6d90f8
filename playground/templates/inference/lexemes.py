"""Compares texts at the places where a marker can start or end, without knowing any marker."""

import re
from collections.abc import Iterable
from itertools import takewhile

# In a rendering under study, one private-use character stands for each part that varies.
NAME, KEY, VALUE, ID, INDEX, NUMBER, TYPE, OBJECT = map(chr, range(0xE000, 0xE008))
SLOTS = NAME + KEY + VALUE + ID + INDEX + NUMBER + TYPE + OBJECT

_INSIDE = rf"[^\n{SLOTS}"
_BRACKETS = ("«»", "‹›", "〈〉", "⟨⟩", "《》", "【】", "⟦⟧", "「」", "『』", "〔〕", "⦃⦄", "◁▷")
_SIGIL = r"[@#$%&*~^!+=|§¤†‡¶•\u2190-\u2bff]"
_MARKER = "|".join(
    (
        rf"<<<{_INSIDE}<>]{{1,80}}>>>|<<{_INSIDE}<>]{{1,80}}>>|<{_INSIDE}<>]{{1,80}}>",
        r"\[\[[^\w\s\[\]]?\w[\w :./|-]{0,60}\]\]|\[[^\w\s\[\]\"']?\w[\w :./|-]{0,60}\]",
        r"\{\{/?\w[\w :./-]{0,60}\}\}|\(\(/?\w[\w :./-]{0,60}\)\)",
        *(rf"{a}{_INSIDE}{a}{b}]{{1,80}}{b}" for a, b in map(tuple, _BRACKETS)),
        rf"(?P<sigil>{_SIGIL}{{1,4}})/?\w[\w:./-]{{0,60}}(?P=sigil)",
    )
)
_WHOLE_MARKER = re.compile(_MARKER)
_LEXEME = re.compile(rf"{_MARKER}|\w+|.", re.DOTALL)
_STARTS_A_MARKER = re.compile(rf"[<\[(/]|{_SIGIL}")
_ENDS_A_MARKER = (">", ")")
_OPPOSITES = (("start", "end"), ("begin", "end"), ("open", "close"), ("prefix", "suffix"))


def lexemes(text: str) -> list[str]:
    """Whatever looks like a marker, words, and single characters."""
    return [match[0] for match in _LEXEME.finditer(text)]


def is_marker(text: str) -> bool:
    return bool(_WHOLE_MARKER.fullmatch(text))


def pieces(text: str) -> list[str]:
    """Each marker, and each line's text between them, without the blanks around it."""
    found = [""]
    for lexeme in lexemes(text):
        if lexeme == "\n" or is_marker(lexeme):
            found += [lexeme, ""]
        else:
            found[-1] += lexeme
    return [piece.strip() for piece in found if piece.strip()]


def first_pieces(text: str, count: int = 1) -> str:
    """The text up to the end of that many pieces."""
    end = 0
    for piece in pieces(text)[:count]:
        end = text.index(piece, end) + len(piece)
    return text[:end]


def last_pieces(text: str, count: int = 1) -> str:
    """The text from the start of the last `count` pieces."""
    return text[len(first_pieces(text, max(len(pieces(text)) - count, 0))) :].lstrip()


def _shared(first: Iterable[str], second: Iterable[str]) -> list[str]:
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    return [lexeme for lexeme, _ in pairs]


def shared_start(first: str, second: str) -> str:
    shared = _shared(lexemes(first), lexemes(second))
    start = "".join(shared)
    # Two different markers often start alike.
    if first[len(start) :].strip() and second[len(start) :].strip():
        while len(shared) > 1 and _STARTS_A_MARKER.fullmatch(shared[-1]):
            shared.pop()
    return "".join(shared)


def shared_end(first: str, second: str) -> str:
    shared = _shared(reversed(lexemes(first)), reversed(lexemes(second)))
    length = sum(map(len, shared))
    if all(text[: len(text) - length].strip() for text in (first, second)):
        while len(shared) > 1 and shared[-1] in _ENDS_A_MARKER:
            shared.pop()
    return "".join(reversed(shared))


def length_in_common(text: str, other: str) -> int:
    """How much of `text` starts as `other` does, if blanks do not count."""
    end = 0
    for lexeme in _shared(*(filter(str.strip, lexemes(each)) for each in (text, other))):
        end = text.index(lexeme, end) + len(lexeme)
    return end


def squeezed(text: str) -> str:
    return "".join(text.split())


def leading_blanks(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def trailing_blanks(text: str) -> str:
    return text[len(text.rstrip()) :]


def closers_like(opener: str) -> list[str]:
    """How a closer for it would be spelled by custom, the likeliest first."""
    swapped = [
        opener.replace(case(start), case(end))
        for start, end in _OPPOSITES
        for case in (str.lower, str.upper, str.title)
        if case(start) in opener
    ]
    slashed = [re.sub(r"(?=\w)", "/", opener, count=1), f"{opener[:1]}/{opener[1:]}"]
    return [*swapped, *slashed]


def openers_like(closer: str) -> list[str]:
    """The reverse of `closers_like`. It is empty for what does not look like a closer."""
    swapped = [
        closer.replace(case(end), case(start))
        for start, end in _OPPOSITES
        for case in (str.lower, str.upper, str.title)
        if case(end) in closer
    ]
    return [closer.replace("/", "", 1)] if "/" in closer else swapped
