"""Whether a text shows signs of being a model's own output."""

import re
from collections.abc import Iterable
from functools import cache

from parsers.inspection import all_formats

_UNMARKED_CALL = r'\{\s*"name"\s*:|\[\s*[\w.-]{1,64}\(\s*(?:\)|\w{1,64}\s*=)'


def any_of(markers: Iterable[str]) -> re.Pattern[str]:
    """Finds the earliest of the markers, and of two that start together the longer."""
    return re.compile("|".join(map(re.escape, sorted(markers, key=len, reverse=True))) or "(?!)")


@cache
def marker_pattern() -> str:
    """Any format's tags and special tokens."""
    markers = {
        text
        for format in all_formats()
        for text in format.literals
        if len(text) > 3 and text[0] in "<["
    }
    return any_of(markers).pattern


@cache
def _markup() -> re.Pattern[str]:
    return re.compile(f"{marker_pattern()}|{_UNMARKED_CALL}")


def maybe_markup(text: str) -> re.Match[str] | None:
    return _markup().search(text)


def has_markup(text: str) -> bool:
    return maybe_markup(text) is not None
