"""Markers that were stripped, or spelled with look-alike characters, on their way to the user."""

import re
from functools import cache

from ..format import Format
from ..machine.patterns import whole_pattern
from ..readers.scalars import excerpt
from .fit import signature

# For each character of a marker, what copying, rendering or a model may put in its place.
_BARS = r"(?:\\?[|｜‖∣│¦]){1,2}"
_LOOK_ALIKES = {
    "|": _BARS,
    "｜": _BARS,
    "_": r"(?:\\?[_▁＿])",
    "▁": r"(?:\\?[_▁＿ ])",
    "<": "(?:[<＜‹〈⟨]|&lt;)[\u200b\u2060]?",
    ">": "(?:[>＞›〉⟩]|&gt;)",
    "/": "[/／∕]",
    "[": r"[\[［]",
    "]": r"[\]］]",
    '"': '["“”]',
}


def maybe_residue(text: str, format: Format) -> str | None:
    """A sentence, if the text looks like this format's calls with the special tokens gone."""
    found = format.residue and whole_pattern(format.residue).search(text)
    if not found or any(token in text for token in call_tokens(format)):
        return None
    return (
        f"{excerpt(found[0])} looks like {format.name} with its markers stripped. "
        "Decode with skip_special_tokens=False."
    )


def call_tokens(format: Format) -> list[str]:
    spelling = format.spelling
    written = "".join(part for part in (*spelling.begin, *spelling.call) if isinstance(part, str))
    return [token for token in format.tokens if token in written]


def repair_look_alikes(text: str, format: Format) -> tuple[str, tuple[str, ...]]:
    """The text with the format's markers spelled properly, and a sentence on the first repair."""
    damage: tuple[str, ...] = ()
    for marker, word in _markers(format):
        if word not in text:
            continue
        pattern = _pattern(marker)
        wrong = next((m[0] for m in pattern.finditer(text) if m[0] != marker), None)
        if wrong:
            damage = damage or (_sentence(wrong, marker, format),)
            text = pattern.sub(marker.replace("\\", r"\\"), text)
    return text, damage


@cache
def _markers(format: Format) -> list[tuple[str, str]]:
    """Each marker, with its longest word: a text without that holds no look-alike of it."""
    markers = [
        m for m in format.literals if m in signature(format) or (m[0] in "<[" and len(m) > 3)
    ]
    words = {
        marker: max(re.findall("[A-Za-z]+", marker), key=len, default="") for marker in markers
    }
    return [(marker, word) for marker, word in words.items() if word]


@cache
def _pattern(marker: str) -> re.Pattern[str]:
    return re.compile("".join(_LOOK_ALIKES.get(char) or re.escape(char) for char in marker))


def _sentence(wrong: str, marker: str, format: Format) -> str:
    odd = [char for char in dict.fromkeys(wrong + marker) if (char in wrong) != (char in marker)]
    points = ", ".join(f"{char} is U+{ord(char):04X}" for char in odd if not char.isalpha())
    return f"{wrong} only looks like {format.name}'s marker {marker}" + (
        f" ({points})." if points else "."
    )
